package gate

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/shellquote"
)

// ErrNotFound means that there is no such program.
var ErrNotFound = errors.New("the program is not found, or is not executable; check its name, its mode and PATH")

// A pin is what a name stood for when the operator was asked.
type pin struct {
	what, name string
	search     bool // in PATH
	state
}

// A state is zero if the name leads nowhere.
type state struct {
	path, real string
	identity   string // a file's content, or a directory's inode
	special    bool   // a pipe or a device, whose content cannot be known beforehand
}

type pins struct {
	directory, program pin
	others             []pin
}

func newPin(what, name string, search bool) pin {
	return pin{what: what, name: name, search: search, state: observe(name, search)}
}

func observe(name string, search bool) (s state) {
	s.path = name
	if search {
		s.path, _ = exec.LookPath(name) // also through a relative entry of PATH, which a wrapper would follow
	}
	info, err := os.Stat(s.path)
	if err != nil {
		return state{}
	}
	absolute := s.path
	if !filepath.IsAbs(absolute) { // not cleaned, since link/.. need not be .
		here, _ := os.Getwd()
		absolute = here + "/" + absolute
	}
	s.real, _ = filepath.EvalSymlinks(absolute)
	st := info.Sys().(*syscall.Stat_t)
	s.identity = fmt.Sprint(st.Dev, st.Ino)
	s.special = !info.IsDir() && !info.Mode().IsRegular()
	if info.Mode().IsRegular() {
		s.identity = content(s.path, info, s.identity)
	}
	return s
}

// content hashes a file. A program that may be run but not read goes by its inode and time.
func content(path string, info fs.FileInfo, inode string) string {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return fmt.Sprint(inode, info.Size(), info.ModTime())
	}
	defer func() { _ = f.Close() }()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return fmt.Sprintf("%x %v %v", sum.Sum(nil), info.Mode(), err)
}

// pinAll pins the directory and the program and, if inner is set, each program
// and script that the arguments show it will run.
func pinAll(args []string, inner bool) (p pins, err error) {
	here, err := os.Getwd()
	if err != nil {
		return p, fmt.Errorf("the working directory cannot be found (%w); change to one that exists", err)
	}
	p.directory = newPin("directory", here, false)
	p.program = newPin("program", args[0], true)
	viaRelativePATH := !strings.Contains(args[0], "/") && !filepath.IsAbs(p.program.path)
	if p.program.path == "" || viaRelativePATH {
		return p, ErrNotFound
	}
	if !inner {
		return p, nil
	}
	script, err := shell.Read(shellquote.Visible(args...))
	if err != nil {
		return p, fmt.Errorf("%w: %w", ErrNotApproved, err)
	}
	seen := map[pin]bool{{name: args[0], search: true}: true}
	add := func(what, name string, search bool) {
		key := pin{name: name, search: search}
		if !seen[key] {
			seen[key] = true
			p.others = append(p.others, newPin(what, name, search))
		}
	}
	for _, c := range script.Commands {
		add("program", c.Args[0].S, true)
		for _, name := range scripts(script, c) {
			add("script", name, false)
		}
	}
	if slices.ContainsFunc(p.others, func(other pin) bool { return other.special }) {
		return p, fmt.Errorf("%w: a script is a pipe or a device, which cannot be pinned; save it to a file, or use --stdin", ErrNotApproved)
	}
	return p, nil
}

// check fails if anything pinned has changed.
func (p pins) check() error {
	for _, was := range append([]pin{p.directory, p.program}, p.others...) {
		if observe(was.name, was.search) != was.state {
			return fmt.Errorf("%w: the %s changed while the request was open; run the command again", ErrNotApproved, was.what)
		}
	}
	return nil
}
