package loss

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/providers/patchtext"
)

// files plays a program that removes, copies or moves files.
func (m *measurer) files(c call, deletion programs.Deletion) {
	if len(c.Args) == 2 && c.has("--help", "--version") {
		return
	}
	switch deletion {
	case programs.NamedFiles:
		m.removeOperands(c, c.has("-r", "-R", "--recursive"))
	case programs.Trees:
		if programs.AnyMatches(c.Args, "-g", "--glob") || strings.ContainsAny(strings.Join(c.Args, " "), "*?{") {
			m.doubt(project.Computed) // it matches globs of its own
		}
		m.removeOperands(c, true)
	case programs.Traces:
		m.loss.Shreds = true
		m.removeOperands(c, c.has("-r", "-R"))
		m.overwriteAll(c.operands())
	case programs.Tails:
		m.truncate(c)
	case programs.Outputs:
		if !c.has("-a", "--append") {
			m.overwriteAll(c.operands())
		}
	case programs.Rewritten:
		if c.Lasting()&programs.Destructive != 0 {
			m.overwriteAll(c.operands())
		}
	case programs.Unpacked:
		m.unpack(c)
	case programs.Patched:
		for _, name := range m.patched(c, patchtext.DeleteFile) {
			m.remove(argument{text: name, named: true}, false)
		}
	case programs.OutputOption:
		m.outputOption(c)
	case programs.SavedFile:
		for _, output := range c.values("-o", "-O", "--output-document") {
			m.overwrite(argument{text: output, named: true})
		}
	case programs.SyncTargets:
		m.sync(c)
	case programs.Matches:
		if slices.Contains(c.Args, "-delete") {
			m.removeFound(c, false)
		}
	default:
		m.transfer(c, deletion)
	}
}

func (m *measurer) removeOperands(c call, trees bool) {
	for _, operand := range c.operands() {
		finder, isFound := m.finderOf(operand)
		base := path.Base(operand.text)
		switch {
		case isFound:
			m.removeFound(finder, trees)
		case c.Deletion() == programs.NamedFiles && (base == "." || base == ".."): // rm refuses these
		default:
			m.remove(operand, trees)
		}
	}
}

func (m *measurer) overwriteAll(targets []argument) {
	for _, target := range targets {
		m.overwrite(target)
	}
}

func (m *measurer) outputOption(c call) {
	if output := c.value("-o", "--output"); output != "" && !slices.Contains(texts(c.operands()), output) { // sorting a file in place loses no line
		m.overwrite(argument{text: output, named: true})
	}
	for _, operand := range c.operands() {
		if name, ok := strings.CutPrefix(operand.text, "of="); ok {
			m.overwrite(argument{text: project.Absolute(name, ".", m.Home), named: true})
		}
	}
}

func (m *measurer) truncate(c call) {
	m.loss.Deletes = true
	size := c.value("-s", "--size")
	if size != "" && strings.ContainsAny(size[:1], "+>%") { // these only make a file longer
		return
	}
	length, err := strconv.ParseUint(size, 10, 63)
	for _, operand := range c.operands() {
		info, statErr := os.Stat(m.absolute(operand.text))
		if err == nil && statErr == nil && info.Mode().IsRegular() && uint64(info.Size()) <= length && len(m.earlier) == 0 {
			continue
		}
		m.overwrite(operand)
	}
	m.loss.AtMost = m.loss.AtMost || err != nil
}

// unpack doubts a folder that may hold work, since the archive is not opened.
func (m *measurer) unpack(c call) {
	folder, unpacks := unpacksInto(c)
	if !unpacks {
		return
	}
	if real, ok := m.locate(argument{text: folder}, true); ok && m.lstat(real) != nil && !m.isTemporary(real) {
		m.doubt(project.Undetermined)
	}
}

// unpacksInto returns the folder that tar or unzip fills, if it fills one.
func unpacksInto(c call) (folder string, unpacks bool) {
	unpacks = !c.has("-l", "-p", "-t", "-v", "-Z")
	if c.Program.Names[0] == "tar" {
		unpacks = c.has("-x", "--extract") || len(c.Args) > 1 && strings.HasPrefix(strings.TrimLeft(c.Args[1], "zjJv"), "x")
	}
	return cmp.Or(c.value("-C", "--directory", "-d"), "."), unpacks
}

// patched returns the files that the patch of an apply_patch names under some headers.
func (m *measurer) patched(c call, headers ...string) (names []string) {
	isCurrent := func(other *shell.Command) bool { return other == m.part.Command }
	for _, patch := range append(risk.TextsFor(m.part.Script, isCurrent), c.Args...) {
		for header, name := range patchtext.Files(patch, m.patchedFile) {
			if slices.Contains(headers, header) {
				names = append(names, name)
			}
		}
	}
	return names
}

// patchedFile leaves a computed name as it is, since ".." cannot undo what may be several names.
func (m *measurer) patchedFile(written string) string {
	if programs.HasHole(written) {
		return strings.TrimSpace(written)
	}
	return patchtext.OfApplyPatch(m.part.Directory)(written)
}

// sync plays an rsync to this machine as the cp that overwrites the most.
func (m *measurer) sync(c call) {
	operands := c.operands()
	isRemote := func(a argument) bool { return strings.Contains(strings.Split(a.text, "/")[0], ":") }
	isToHere := len(operands) > 1 && !isRemote(operands[len(operands)-1])
	switch {
	case c.Lasting()&programs.Destructive == 0:
	case !isToHere, c.has("--remove-source-files"), endsInOptionValue(c), !m.isWorkplace(operands[len(operands)-1]):
		m.doubt(project.Unmeasured)
	default:
		m.remove(argument{text: operands[len(operands)-1].text + "/."}, true)
		m.loss.AtMost = true
	}
	rehearses := c.has("-n") && c.value("-n") == "" // with a value, it is a namespace
	if !isToHere || rehearses || c.has("--dry-run", "--dryrun", "--list-only", "--ignore-existing", "-b", "--backup") {
		return
	}
	arguments := []argument{{text: "cp"}, {text: "-r"}, {text: "--"}}
	for _, operand := range operands {
		if isRemote(operand) {
			operand.text = string([]byte{programs.Hole})
		}
		if strings.HasSuffix(operand.text, "/") { // it stands for what the folder holds
			operand.text += "."
		}
		arguments = append(arguments, operand)
	}
	before := len(m.doomed)
	m.transfer(call{Call: programs.Match(texts(arguments)), arguments: arguments}, programs.CopyTargets)
	m.loss.AtMost = m.loss.AtMost || len(m.doomed) > before
}

// endsInOptionValue reports whether the last operand may be the value of an option that the table lacks.
func endsInOptionValue(c call) bool {
	words := c.Words()
	return strings.HasPrefix(c.Args[words[len(words)-1].Arg-1], "-")
}

// transfer plays cp, mv, ln and their kin.
func (m *measurer) transfer(c call, deletion programs.Deletion) {
	sources := c.operands()
	target := argument{text: c.value("-t", "--target-directory"), named: true}
	intoFolder := target.text != ""
	switch {
	case intoFolder:
	case len(sources) == 1 && (deletion == programs.LinkTargets || !sources[0].isKnown()):
		target.text = "."
	case len(sources) < 2, c.Args[0] == "install" && c.has("-d", "--directory"):
		return
	default:
		target = sources[len(sources)-1]
		sources = sources[:len(sources)-1]
	}
	destination, ok := m.locate(target, !c.has("-T", "--no-target-directory", "--no-dereference") && !m.replacesLink(c, deletion, target))
	if !ok {
		if deletion == programs.MoveTargets && isStream(target.text) {
			m.doubt(project.Unmeasured)
		}
		return
	}
	info := m.lstat(destination)
	intoFolder = intoFolder || info != nil && info.IsDir() && !c.has("-T", "--no-target-directory")
	for _, source := range sources {
		m.transferOne(c, source, target, destination, intoFolder)
	}
}

// replacesLink reports whether a program puts its file in the place of a link, where cp writes through one.
func (m *measurer) replacesLink(c call, deletion programs.Deletion, target argument) bool {
	info, err := os.Stat(m.absolute(target.text))
	leadsToFolder := err == nil && info.IsDir() && (deletion != programs.LinkTargets || !c.has("-n"))
	return deletion != programs.CopyTargets && !leadsToFolder
}

// spares reports whether a transfer leaves what is at its target in some file.
func spares(c call) bool {
	if c.Deletion() == programs.LinkTargets {
		return !c.has("-f", "--force", "-i") || c.has("-b", "--backup")
	}
	keepsBackup := c.has("-b", "--backup") && !programs.AnyMatches(c.Args, "--backup=none", "--backup=off")
	skips := c.has("-n", "--no-clobber") && !c.has("-f", "--force", "-i") || slices.Contains(c.Args, "--update=none")
	return keepsBackup || skips
}

func (m *measurer) transferOne(c call, source, target argument, destination string, intoFolder bool) {
	deletion := c.Deletion()
	isKnown := source.isKnown() && !strings.Contains(source.text, "{}") && m.absolute(source.text) != ""
	mayHoldWork := destination != freshFolder && !m.isTemporary(destination)
	if !isKnown && intoFolder && mayHoldWork && !spares(c) {
		m.doubt(project.Computed)
	}
	switch {
	case intoFolder && c.has("--parents") && destination != freshFolder:
		destination = path.Join(destination, source.text)
	case intoFolder && isKnown && destination != freshFolder:
		destination = path.Join(destination, path.Base(source.text))
	}
	from := ""
	var info fs.FileInfo
	if isKnown && !isStream(source.text) {
		from, _ = m.locate(source, deletion == programs.CopyTargets && !c.has("-r", "-R", "-a", "-P", "--recursive", "--archive"))
		info = m.lstat(from)
	}
	isMissing := from != "" && info == nil && len(m.earlier) == 0 && len(m.part.Script.Files) == 0 && deletion != programs.LinkTargets
	if isMissing || from == destination {
		return
	}
	if !spares(c) && (isKnown || !intoFolder) {
		before := len(m.doomed)
		m.land(c, from, info, destination, m.reachOf(argument{text: target.text, named: target.named && source.named}, destination))
		m.loss.AtMost = m.loss.AtMost || len(m.doomed) > before && c.has("-i", "--interactive", "-u", "--update")
	}

	carriesWork := !isKnown || info != nil && !m.isTemporary(from) || overlaps(m.moved, from)
	switch {
	case deletion == programs.LinkTargets, c.has("-s", "--symbolic-link", "-l", "--link") && deletion == programs.CopyTargets:
		m.moved = append(m.moved, destination)
	case deletion == programs.MoveTargets && carriesWork:
		m.moved = append(m.moved, destination, from)
	case deletion == programs.CopyTargets && info != nil:
		m.copied = append(m.copied, from)
	}
}

// land dooms what a transfer from a path would overwrite. info is nil for a source that an earlier part may make.
func (m *measurer) land(c call, from string, info fs.FileInfo, to string, how reach) {
	if slices.ContainsFunc(m.moved, func(moved string) bool { return project.Within(to, moved) }) {
		m.doubt(project.Changeable)
		return
	}
	copies := c.Deletion() == programs.CopyTargets
	existing := m.lstat(to)
	switch {
	case existing == nil:
	case copies && existing.Mode()&(fs.ModeSymlink|fs.ModeDevice) != 0:
		m.overwrite(argument{text: to, named: how.named})
	case !existing.IsDir():
		if info == nil || !info.IsDir() {
			m.doom(to, existing, how)
		}
	case !copies, !c.has("-r", "-R", "-a", "--recursive", "--archive"):
	case info == nil || overlaps(m.moved, from): // any of its files may be met
		before := len(m.doomed)
		m.doom(to, existing, how)
		m.loss.AtMost = m.loss.AtMost || len(m.doomed) > before
	case info.IsDir():
		m.merge(c, from, to, reach{throughLink: how.throughLink})
	}
}

func (m *measurer) merge(c call, from, to string, how reach) {
	entries, err := m.list(from)
	if err != nil {
		m.fail(err)
	}
	for _, entry := range entries {
		source := path.Join(from, entry.Name())
		m.land(c, source, m.lstat(source), path.Join(to, entry.Name()), how)
	}
}
