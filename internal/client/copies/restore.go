package copies

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"approvalbot/internal/client/loss"
	"approvalbot/internal/config"
	"approvalbot/internal/inspect/project"
)

// A Plan is what restoring a copy would do, as the machine stands. What is already in place is not in it.
type Plan struct {
	Copy    Copy
	Steps   []string // a line for each thing that would be written
	Blocked []error  // what cannot be put back, and why

	contents    map[string][]byte
	actions     []func() error // in order
	overwritten []loss.File
	indexes     map[Name]index // by the top of the work tree
}

// Prepare reads a copy, checks that it is whole, and plans its restoring. It changes nothing outside the store.
func Prepare(ctx context.Context, dataDir, id string) (*Plan, error) {
	p, err := load(ctx, dataDir, id)
	if err != nil {
		return nil, err
	}
	var checkouts []func() error
	for _, history := range p.Copy.Histories {
		if p.planHistory(ctx, history) {
			checkouts = append(checkouts, func() error { return checkOutMissing(ctx, history.Repository) })
		}
	}
	for _, file := range p.Copy.Files {
		if file.Index == "" {
			p.planFile(file)
		} else {
			p.planStaged(ctx, file)
		}
	}
	p.actions = append(p.actions, checkouts...)
	return p, nil
}

func load(ctx context.Context, dataDir, id string) (*Plan, error) {
	s, err := openFor(ctx, dataDir, id)
	if err != nil {
		return nil, err
	}
	defer s.close()
	c, found := s.find(id)
	if !found {
		return nil, s.unread[id]
	}
	if c.Folders == nil {
		c.Folders = map[Name]fs.FileMode{}
	}
	p := &Plan{Copy: c, contents: map[string][]byte{}, indexes: map[Name]index{}}
	for _, sum := range c.sums() {
		if content, err := s.dir.ReadUpTo(sum, maxCopy); err == nil && sumOf(content) == sum {
			p.contents[sum] = content
		}
	}
	return p, nil
}

// add plans one step.
func (p *Plan) add(verb, what string, action func() error) {
	p.Steps = append(p.Steps, fmt.Sprintf("%-9s %s", verb, what))
	p.actions = append(p.actions, func() error {
		if err := action(); err != nil {
			return fmt.Errorf("%s: %w", what, err)
		}
		return nil
	})
}

func (p *Plan) block(what Name, why error) {
	p.Blocked = append(p.Blocked, fmt.Errorf("%s: %w", what, why))
}

// content returns what is stored under a sum, or else notes that it is damaged.
func (p *Plan) content(sum string, of Name) ([]byte, bool) {
	content, whole := p.contents[sum]
	if !whole {
		p.block(of, errors.New("its stored content is damaged"))
	}
	return content, whole
}

func (p *Plan) planFile(file File) {
	content, whole := p.content(file.Content, file.Path)
	if !whole {
		return
	}
	write := func() error { return writeFile(file, content, p.Copy.Folders) }
	present, _, err := readFile(string(file.Path), maxCopy)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		p.add("create", file.Path.String(), write)
	case errors.Is(err, project.TooLarge):
		p.block(file.Path, errors.New("what is there now is too large to copy first; move that away"))
	case err != nil:
		p.block(file.Path, fmt.Errorf("%w; move that away", err))
	case present != file:
		p.add("overwrite", file.Path.String(), write)
		p.overwritten = append(p.overwritten, loss.File{Path: string(file.Path), OnDisk: true})
	}
}

// Apply carries out the steps that p lists, and no others. It first copies what it would
// overwrite, and returns that copy's id. If it cannot, it changes nothing.
func (p *Plan) Apply(ctx context.Context, dataDir string) (undo string, err error) {
	now, err := Prepare(ctx, dataDir, p.Copy.ID) // a person may have taken long to answer
	if err != nil {
		return "", err
	}
	if !slices.Equal(now.Steps, p.Steps) {
		return "", errors.New("the files have changed since the list was shown, so nothing was restored; run this again")
	}
	if len(now.overwritten) > 0 {
		undo, err = now.keepOverwritten(ctx, dataDir)
		if err != nil {
			return "", fmt.Errorf("what would be overwritten could not be copied first (%w), so nothing was restored; move those files away, or make room with approvalbot restore --forget ID", err)
		}
	}
	for _, action := range now.actions {
		err = errors.Join(err, action())
	}
	return undo, err
}

// keepOverwritten makes its copy even if copies are off, since a restore must destroy nothing.
func (p *Plan) keepOverwritten(ctx context.Context, dataDir string) (id string, err error) {
	d, err := gather(ctx, loss.Loss{Root: string(p.Copy.Root), Files: p.overwritten})
	if err != nil {
		return "", err
	}
	s, err := openStore(ctx, dataDir, true)
	if err != nil {
		return "", err
	}
	defer s.close()
	period, _ := config.KeepCopiesFor(dataDir, nil) // a wrong value gives the default
	if period == 0 {
		period = config.DefaultKeepCopies
	}
	d.Undo = true
	d.Made = time.Now()
	d.Until = d.Made.Add(period)
	err = s.put(ctx, d)
	return d.ID, err
}
