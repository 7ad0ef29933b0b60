package reach

import (
	"iter"
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
)

// OfCommand returns the families of a command line, or the zero Reach unless every part has one.
// hints are those of the whole request.
func OfCommand(script *shell.Script, hints risk.Hints, place risk.Place) Reach {
	if !script.Plain || !ordinaryRoot(place.Context.Root, place.Context.Home) {
		return Reach{}
	}
	found := Reach{Root: place.Context.Root, Repository: place.Context.Repository}
	carried := risk.MegaChain
	swapped := false
	for index, command := range Typed(script) {
		p, known := partAt(index, command, place)
		if !known || !p.staysInProject() || swapped && p.dependsOnFiles() {
			return Reach{}
		}
		if p.use.Has(programs.SwapsFiles) && command.IsPiped {
			return Reach{} // it runs at the same time as the parts before it
		}
		swapped = swapped || p.use.Has(programs.SwapsFiles)
		families := p.families()
		if len(families) == 0 {
			return Reach{}
		}
		for _, family := range families {
			family.RunsCode = p.runsCode()
			if p.use.Workspace != "" {
				family.Name += " in " + p.use.Workspace
			}
			if !slices.Contains(found.Families, family) {
				found.Families = append(found.Families, family)
			}
		}
		carried |= p.carriedHints()
	}
	if hints&^carried != 0 || len(found.Families) == 0 {
		return Reach{}
	}
	return found
}

// Typed yields the commands that a script spells out, each with its index. One that a harmless wrapper starts takes the wrapper's place.
func Typed(script *shell.Script) iter.Seq2[int, *shell.Command] {
	return func(yield func(int, *shell.Command) bool) {
		for index, command := range script.Commands {
			words := command.Typed
			if words == nil {
				continue // it is among the words of the command that wraps it
			}
			for index+1 < len(script.Commands) {
				skipped := programs.HarmlessWrapper(textsOf(words))
				if skipped == 0 || script.Commands[index+1].Args[0].S != words[skipped].S {
					break
				}
				words = words[skipped:]
				index++
			}
			unwrapped := *script.Commands[index]
			unwrapped.Typed = words
			if !yield(index, &unwrapped) {
				return
			}
		}
	}
}

// UseOf fits a typed command to the table's forms, given what it runs.
func UseOf(command *shell.Command, run project.Run) (programs.Use, bool) {
	return programs.UseOf(textsOf(command.Typed), run.Asked > 0)
}

func textsOf(words []shell.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.S
	}
	return texts
}

// A part is one simple command that fits a form, with what the client found for it.
type part struct {
	use       programs.Use
	words     []shell.Word
	directory string // as the context's paths name it
	site      project.Part
	run       project.Run
	context   project.Context
}

func partAt(index int, command *shell.Command, place risk.Place) (part, bool) {
	context := place.Context
	at := slices.IndexFunc(context.Parts, func(s project.Part) bool { return s.Command == index })
	if at < 0 || command.Dir.Unknown {
		return part{}, false
	}
	run := context.RunOf(index)
	use, fits := UseOf(command, run)
	return part{
		use:       use,
		words:     command.Typed,
		directory: project.Absolute(command.Dir.Path, place.Directory, context.Home),
		site:      context.Parts[at],
		run:       run,
		context:   context,
	}, fits
}

// staysInProject reports whether all that the part may open is an ordinary file of the project.
func (p *part) staysInProject() bool {
	switch {
	case !p.isOrdinary(p.site.Directory),
		p.use.Has(programs.UsesGit|programs.UsesForge) && !p.site.OwnRepository,
		!p.site.OnlyOrdinary:
		return false
	}
	for i, word := range p.words {
		if word.Expands && (strings.Contains(word.S, "{") || !slices.Contains(p.use.Globs, i)) {
			return false
		}
	}
	for _, folder := range p.use.Moves { // the other paths were resolved from where the part starts
		if !slices.Equal(p.leads(folder), []string{p.site.Directory}) {
			return false
		}
	}
	for _, piece := range p.use.Paths {
		leads := p.leads(piece)
		if len(leads) == 0 || p.mayMeanMore(piece) || namesSensitive(piece.Text) {
			return false
		}
		if slices.ContainsFunc(leads, func(lead string) bool { return !p.isOrdinary(lead) }) {
			return false
		}
	}
	return true
}

// dependsOnFiles reports whether the part was judged by what the client saw in the work tree.
func (p *part) dependsOnFiles() bool {
	mayMeetOtherRepository := p.use.Has(programs.UsesGit) && p.site.Directory != p.context.Root
	return len(p.use.Paths) > 0 || p.run.Asked > 0 || p.use.Searches() || mayMeetOtherRepository
}

// leads returns where a path really leads, or nothing if the client could not tell.
func (p *part) leads(piece programs.Piece) []string {
	name := project.Absolute(piece.Text, p.directory, p.context.Home)
	for _, found := range p.context.Paths {
		if found.Name == name {
			leads, _ := found.Leads.Get()
			return leads
		}
	}
	return nil
}

// isOrdinary judges a real path. A name that starts with a dash is not, since a glob would turn it into an option.
func (p *part) isOrdinary(lead string) bool {
	inGit := strings.Contains(strings.ToLower(lead)+"/", "/.git/")
	return project.Within(lead, p.context.Root) && !inGit && !filenames.Sensitive(lead) && !strings.HasPrefix(path.Base(lead), "-")
}

func (p *part) families() []Family {
	switch {
	case p.use.Has(programs.RunsTask):
		return p.taskFamilies()
	case p.use.Family != programs.Reading && !p.use.Has(programs.UsesGit) && !p.namesOnlyTests(textsOf(p.words)):
		return nil
	case p.downloads():
		return []Family{{Name: p.words[0].S + " " + p.use.Family}}
	}
	return []Family{{Name: p.use.Family}}
}

// runsCode is true of a part that runs or loads the project's own code, which an edit could change.
func (p *part) runsCode() bool {
	onlyReadsSource := slices.Contains([]string{programs.Reading, "mkdir", "go fmt", "gofmt", "gofumpt", "goimports", "ruff", "black", "cargo fmt"}, p.use.Family)
	return !onlyReadsSource && !p.use.Has(programs.UsesGit|programs.UsesForge)
}

// downloads is true where a runner would fetch its tool, which makes a family of its own.
func (p *part) downloads() bool {
	return p.use.Has(programs.Downloads) && !slices.Contains(p.context.Tools, p.use.Tool)
}

// taskFamilies ties each task to every file that decides what it runs.
func (p *part) taskFamilies() []Family {
	if p.run.Unpinned || !p.argumentsReachTools() {
		return nil
	}
	var families []Family
	for _, task := range p.run.Tasks[:min(p.run.Asked, len(p.run.Tasks))] {
		families = append(families, Family{Name: p.words[0].S + " " + task.Name, Pin: taskPin(task, p.run.Pins, p.context.Root)})
	}
	return families
}

// carriedHints returns the hints that every command of the part's family has.
func (p *part) carriedHints() risk.Hints {
	switch {
	case p.use.Has(programs.RunsTask) && p.losesNothing():
		return risk.DependencyInstall | risk.InlineCode | risk.Destructive
	case p.use.Has(programs.RunsTask):
		return risk.DependencyInstall | risk.InlineCode // of its pinned steps
	case p.use.Has(programs.Downloads):
		return risk.DependencyInstall
	}
	return 0
}

// losesNothing reports whether all that is destructive in the request's tasks removes files, and was measured to lose none.
func (p *part) losesNothing() bool {
	if loss := p.context.Loss; loss == nil || !loss.IsExact() || loss.Counts() {
		return false
	}
	var texts []string
	for _, run := range p.context.Runs {
		for _, task := range run.Tasks {
			for _, step := range task.Steps {
				texts = append(texts, step.Runs)
			}
		}
		for _, script := range run.Scripts {
			body, _ := script.Body.Get() // one that is not known is unread, and has no family
			texts = append(texts, body)
		}
	}
	return !slices.ContainsFunc(texts, destroysMoreThanFiles)
}

func destroysMoreThanFiles(text string) bool {
	script, err := shell.Read(text)
	return err != nil || script.Multiplies || slices.ContainsFunc(script.Commands, func(c *shell.Command) bool {
		removes := slices.Contains([]programs.Deletion{programs.NamedFiles, programs.Trees, programs.Matches}, c.Call.Deletion())
		return c.Call.Effects()&programs.Destructive != 0 && (!removes || c.Call.BreaksMachine())
	})
}
