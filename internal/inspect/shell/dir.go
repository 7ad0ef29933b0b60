package shell

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
)

// maxDir bounds a Dir's path, so that a long run of cd stays linear.
const maxDir = 1024

// A Dir is where a command runs, or a redirect is opened. The zero Dir is where the script starts.
// It takes the environment to hold no CDPATH, and the shell's start-up files to change no directory.
type Dir struct {
	Path      string // as cd would take it from there, such as web, /srv or ~/shop; it is not cleaned
	Unknown   bool   // it depends on something that the text does not show; Path is then empty
	Fresh     bool   // in a folder that mktemp has just made, so also Unknown
	Elsewhere bool   // on another machine or in a container, so also Unknown

	// Assumed is set where the command runs even if a cd before it failed, as in "cd x; ls".
	// Path then holds only if each folder on it exists.
	Assumed bool
}

// lost returns d without its path. No later cd finds it again, since whatever
// lost it may also have changed what cd does.
func (d Dir) lost() Dir { return Dir{Unknown: true, Elsewhere: d.Elsewhere} }

// either returns the Dir of a command that may run in d or in other.
func (d Dir) either(other Dir) Dir {
	if d.Fresh && other.Fresh {
		return d
	}
	if d.Path != other.Path || d.Unknown || other.Unknown {
		return d.lost()
	}
	d.Assumed = d.Assumed || other.Assumed
	return d
}

// A position is the working directory of the shell whose code is being walked.
type position struct {
	dir       Dir
	moves     int  // how often this shell may have changed it
	otherHome bool // a wrapper may have changed what ~ means
	freshMove int  // the move that leads into a fresh folder, if it succeeds
	scope     *scope
}

// A stretch is the commands and files that one construct added to the script.
type stretch struct {
	firstCommand, endCommand int
	firstFile, endFile       int
}

func (r *reader) loseDir() {
	r.dir = r.dir.lost()
	r.noteMove()
}

func (r *reader) noteMove() {
	r.moves++
	r.anyMoved = true
	r.forget("PWD")
}

// loseTrack follows code that was not read, and may have changed anything in its shell.
func (r *reader) loseTrack() {
	r.loseDir()
	r.forget(everything)
}

// leaveBehind notes that words are used in another directory than they were expanded in.
func leaveBehind(words []Word) {
	for i := range words {
		words[i].leftBehind = true
	}
}

// enterFresh changes to a folder that mktemp made, or to one under it.
func (r *reader) enterFresh(isSure bool) {
	r.loseDir()
	if !r.dir.Elsewhere {
		r.dir.Fresh = isSure
		r.freshMove = r.moves
	}
}

// enter changes the directory to target.
func (r *reader) enter(target Word) {
	if programs.HasHole(target.S) && !target.Expands {
		e := expander{Script: r.Script, budget: maxStepsToEnter}
		if found := e.fields(target); len(found) == 1 && !found[0].isGlob {
			switch place := found[0]; place.root {
			case freshFolder:
				r.enterFresh(r.dir.Fresh || strings.Trim(place.text, "/") == "")
				return
			case noRoot, homeRoot, hereRoot:
				target = Word{Text: Text{S: place.field().Text}, Home: place.root == homeRoot}
			default:
			}
		}
	}
	if r.dir.Fresh && r.isPlainPath(target) && !target.Home && target.S[0] != '/' && !strings.Contains(target.S, "..") {
		r.enterFresh(true)
		return
	}
	if r.dir.Unknown || !r.isPlainPath(target) || len(r.dir.Path)+len(target.S) > maxDir {
		r.loseDir()
		return
	}
	r.noteMove()
	if target.Home || target.S[0] == '/' || r.dir.Path == "" {
		r.dir.Path = target.S
		return
	}
	r.dir.Path = strings.TrimSuffix(r.dir.Path, "/") + "/" + target.S
}

func (r *reader) isPlainPath(w Word) bool {
	switch {
	case w.S == "", w.IsComputed(), strings.Contains(w.S, "["):
		return false
	case w.Home:
		return !r.otherHome && !r.mentions("HOME")
	default:
		return strings.IndexByte("~-+=", w.S[0]) < 0 // these name other homes, and earlier directories
	}
}

// mentions reports whether the code so far reads or sets a variable.
func (r *reader) mentions(name string) bool { return r.variables[name] != nowhere }

// move applies what a command does to the directory of its own shell.
func (r *reader) move(c *Command) {
	name := c.Args[0]
	switch {
	case c.Call.Has(programs.ChangesDir) && name.S == c.Name:
		r.changeDir(c)
	case c.Call.Has(programs.MayChangeDir):
		r.loseDir()
	case name.Expands, programs.HasHole(c.Name):
		r.loseTrack()
	}
}

func (r *reader) changeDir(c *Command) {
	operands := c.Args[1:]
	if len(operands) > 0 && operands[0].S == "--" {
		operands = operands[1:]
	}
	switch {
	case len(operands) == 0 && c.Name == "cd":
		r.enter(Word{Text: Text{S: "~"}, Home: true})
	case len(operands) != 1, r.mentions("CDPATH"), r.mentions("cdpath"):
		r.loseDir()
	default:
		r.enter(operands[0])
	}
	r.dir.Assumed = !r.dir.Unknown
}

// startChild moves to where the code runs that c starts in another process.
func (r *reader) startChild(c *Command) {
	wrapper := c.Call.Wraps
	r.otherHome = r.otherHome || wrapper != nil || c.Call.Program.Runs == programs.UserShell
	switch {
	case c.Call.RunsElsewhere():
		r.dir = Dir{Unknown: true, Elsewhere: true}
	case c.Call.RunsInUnknownDir():
		r.loseDir()
	case wrapper != nil:
		r.enterOption(c)
	}
	if r.dir != c.Dir || c.Call.HasOption(programs.Directory) {
		leaveBehind(c.Args)
	}
	r.startShell(c)
}

// enterOption follows an option such as env's -C, of which the last one counts.
func (r *reader) enterOption(c *Command) {
	for _, part := range slices.Backward(c.Call.Parts) {
		if part.Role != programs.OptionValue || !part.Kind.Is(programs.Directory) {
			continue
		}
		if strings.Contains(part.Text, "..") {
			r.loseDir() // unlike cd, a program follows a link before it goes up
			return
		}
		r.enter(c.Args[part.Arg].from(part.At))
		return
	}
}

// subshell walks code whose changes of directory end with it.
func (r *reader) subshell(walk func()) {
	outer := r.position
	walk()
	r.position = outer
}

// branches walks code whose parts may be skipped or repeated.
func (r *reader) branches(walk func()) {
	moves := r.moves
	start := r.scope
	walked := r.measure(walk)
	r.doubt(start)
	if r.moves != moves {
		r.loseDirs(walked)
		r.loseDir()
	}
}

// postponed walks code that the shell keeps for later, such as a function.
func (r *reader) postponed(walk func()) {
	start := r.rerun(func() {
		code := r.measure(func() { r.branches(walk) })
		r.kept = append(r.kept, code)
	})
	r.keptAt = append(r.keptAt, start)
	r.fickle = append(r.fickle, r.changed[start.first:]...)
}

// settlePostponed gives up on the directory of postponed code, if the script ever changes it.
func (r *reader) settlePostponed() {
	for _, start := range r.keptAt {
		start.end = len(r.changed)
	}
	for _, code := range r.kept {
		for _, c := range r.Commands[code.firstCommand:code.endCommand] {
			c.MayFollow = len(r.Commands)
		}
		if r.anyMoved {
			r.loseDirs(code)
		}
	}
}

// repeats notes that each command of a loop may run after all the others.
func (r *reader) repeats(loop stretch) {
	for _, c := range r.Commands[loop.firstCommand:loop.endCommand] {
		c.MayFollow = loop.endCommand
	}
}

func (r *reader) measure(walk func()) stretch {
	walked := stretch{firstCommand: len(r.Commands), firstFile: len(r.Files)}
	walk()
	walked.endCommand = len(r.Commands)
	walked.endFile = len(r.Files)
	return walked
}

func (r *reader) loseDirs(code stretch) {
	for _, c := range r.Commands[code.firstCommand:code.endCommand] {
		c.Dir = c.Dir.lost()
	}
	for i := code.firstFile; i < code.endFile; i++ {
		r.Files[i].Dir = r.Files[i].Dir.lost()
	}
}
