package programs

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/filenames"
)

// files are the programs that list, move, pack and remove files.
func files() []Program {
	recursive := Rule{With: []string{"-R", "--rec*"}, Earns: Destructive}
	ofSystem := Rule{If: namesSystemFolder, Earns: Destructive}
	ofVital := Rule{If: namesVital, Earns: Destructive}
	ontoVital := Rule{If: endsWithVital, Earns: Destructive}
	ontoComputed := Rule{Without: []string{"-n", "--no-clobber", "-i", "--interactive", "-b", "--backup", "-t", "--target-directory"}, If: computesBothNames, Earns: Destructive}
	removes := []Rule{{If: doesMoreThanDescribeItself, Earns: Destructive}}
	target := valued("-t", "--target-directory", "-S", "--suffix")
	return []Program{
		{Names: []string{"rm", "unlink"}, Traits: TakesPaths, Rules: removes, Deletes: NamedFiles},
		{Names: []string{"rimraf", "del-cli"}, Traits: TakesPaths, Rules: removes, Deletes: Trees},
		{Names: []string{"shred", "srm", "wipe"}, Traits: TakesPaths, Options: valued("-n", "--iterations", "-s", "--size"), Rules: removes, Deletes: Traces},
		{Names: []string{"truncate"}, Traits: TakesPaths, Options: valued("-s", "--size", "-r", "--reference"), Rules: removes, Deletes: Tails},
		{Names: []string{"rmdir", "trash", "trash-put"}, Traits: TakesPaths, Rules: removes, Deletes: NoData},
		{Names: []string{"trash-empty", "trash-rm"}, Traits: TakesPaths, Rules: removes},
		{
			Names:   []string{"cp", "install"},
			Deletes: CopyTargets,
			Traits:  TakesPaths | WritesOperands,
			Options: target,
			Rules:   []Rule{ontoVital, ontoComputed, {Words: []string{"/dev/null", "/dev/zero"}, If: copiesEmptiness, Earns: Destructive}},
		},
		{
			Names:   []string{"mv"},
			Deletes: MoveTargets,
			Traits:  TakesPaths | WritesOperands,
			Options: target,
			Rules:   []Rule{{Words: []string{"/dev/*"}, If: endsWithDevice, Earns: Destructive}, {If: movesSystemFolder, Earns: Destructive}, ofVital, ontoComputed},
		},
		{Names: []string{"rename", "mmv"}, Traits: TakesPaths, Rules: []Rule{destroysWithout("-n", "--no-act", "--nono", "--dry-run", "-o", "--no-overwrite", "-i", "-V", "--version")}},
		{Names: []string{"tee"}, Deletes: Outputs, Traits: TakesPaths | WritesOperands, Rules: []Rule{ofVital}},
		{Names: []string{"ln"}, Options: target, Deletes: LinkTargets, Traits: TakesPaths | WritesOperands, Rules: []Rule{{With: []string{"-f", "--force"}, If: endsWithVital, Earns: Destructive}}},
		{
			Names:   []string{"tar"},
			Deletes: Unpacked,
			Options: valued("-C", "--directory").and(Options{"--to-command": ShellText}),
			Traits:  TakesPaths,
			Rules: []Rule{
				{With: []string{"--remove-files", "--delete", "--recursive-unlink"}, Earns: Destructive},
				{With: []string{"-c", "--create"}, If: namesRawDisk, Earns: Destructive},
			},
		},
		{Names: []string{"touch", "mkdir"}, Forms: folderForms, Traits: TakesPaths | NeverStores},
		{Names: []string{"ls", "stat", "file", "du", "df", "realpath", "readlink"}, Forms: listingForms, Traits: TakesPaths, Earns: Reads},
		{Names: []string{"lsblk", "blkid", "findmnt", "mountpoint", "iostat", "smartctl", "dumpe2fs", "lsof"}, Earns: Reads},
		{Names: []string{"tree"}, Forms: listingForms, Traits: TakesPaths, Rules: []Rule{{Without: []string{"-o"}, Earns: Reads}}},
		{Names: []string{"test", "["}, Forms: builtinForms, Earns: Reads},
		{Names: []string{"basename", "dirname", "which", "whereis", "type", "man", "apropos"}, Forms: builtinForms, Traits: TakesText},
		{Names: []string{"dd"}, Deletes: OutputOption, Traits: TakesPaths | WritesOperands, Rules: []Rule{{Words: []string{"of=*"}, If: keepsOutput, Earns: Destructive}}},
		{
			Names:   []string{"chmod"},
			Deletes: NoData,
			Traits:  TakesPaths,
			Rules:   []Rule{recursive, ofSystem, ofVital, {If: setsIdentityBit, Earns: Privileged}},
		},
		{
			Names:   []string{"chown", "chgrp"},
			Deletes: NoData,
			Traits:  TakesPaths,
			Rules:   []Rule{recursive, ofSystem, ofVital, {Words: []string{"root", "root:*", "root.*", "0:*"}, Earns: Privileged}},
		},
		{
			Names:   []string{"find"},
			Deletes: Matches,
			Forms:   listingForms,
			Traits:  TakesPaths | WordOptions,
			Options: valued("-path", "-ipath", "-regex").and(Options{"-exec": Action, "-execdir": Action, "-ok": Action, "-okdir": Action}),
			Runs:    Actions,
			Rules: []Rule{
				{Words: []string{"-delete"}, Earns: Destructive},
				{Without: []string{"-exec*", "-ok*", "-fprint*", "-fls"}, Earns: Reads},
			},
		},
		{Names: []string{"7z", "7za", "7zz", "rar", "unrar"}, Options: Options{"-p": Password | Glued}},
		{Names: []string{"zip"}, Options: Options{"-P": Password}},
		{Names: []string{"unzip"}, Deletes: Unpacked, Options: Options{"-P": Password, "-d": Value}},
		{Names: []string{"mogrify"}, Deletes: Rewritten, Traits: WordOptions, Rules: []Rule{destroysWithout("-path", "-format", "-version")}},
		{Names: []string{"sips"}, Deletes: Rewritten, Rules: []Rule{destroysWith("-z", "-Z", "-c", "-s", "--resample*", "--crop*", "--setProperty").lacking("-o", "--out")}},
		{Names: []string{"apply_patch", "applypatch"}, Deletes: Patched},
	}
}

func doesMoreThanDescribeItself(c *Call) bool {
	return len(c.Args) != 2 || c.Args[1] != "--help" && c.Args[1] != "--version"
}

// operandTexts returns the operands as typed.
func (c *Call) operandTexts() []string {
	var texts []string
	for _, part := range c.Parts {
		if part.Role == Operand {
			texts = append(texts, part.Text)
		}
	}
	return texts
}

func namesRawDisk(c *Call) bool { return slices.ContainsFunc(c.Args[1:c.End], filenames.IsRawDisk) }

func namesVital(c *Call) bool { return slices.ContainsFunc(c.operandTexts(), filenames.IsVital) }

func endsWithVital(c *Call) bool { return filenames.IsVital(c.Args[c.End-1]) }

func endsWithDevice(c *Call) bool { return path.Dir(c.Args[c.End-1]) == "/dev" }

func keepsOutput(c *Call) bool {
	return slices.ContainsFunc(c.Args[1:c.End], func(arg string) bool {
		return strings.HasPrefix(arg, "of=") && !isChoice(arg, "of=/dev/null|of=/dev/stdout|of=/dev/stderr")
	})
}

// computesBothNames is true of a move or a copy as a loop makes it, where two files may land on one name.
func computesBothNames(c *Call) bool {
	varies := func(name string) bool { return HasHole(name) || strings.Contains(name, "{}") }
	operands := c.operandTexts()
	if len(operands) < 2 {
		return false
	}
	folder, target := path.Split(operands[len(operands)-1])
	copiesToScratch := c.Deletion() == CopyTargets && strings.HasPrefix(folder, "/tmp/")
	return (varies(operands[0]) && varies(target) || folder+target == "{}") && !copiesToScratch
}

func copiesEmptiness(c *Call) bool { return !endsWithDevice(c) }

// isSystemFolder is true of the root, a home, a folder that the system needs, and all that one of them holds.
func isSystemFolder(name string) bool {
	switch path.Clean(strings.TrimSuffix(name, "*")) {
	case "/", "~", "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib64", "/root", "/sbin", "/usr", "/usr/bin", "/usr/lib", "/var",
		"/Applications", "/Library", "/System", "/Users":
		return true
	}
	return false
}

func namesSystemFolder(c *Call) bool { return slices.ContainsFunc(c.operandTexts(), isSystemFolder) }

func movesSystemFolder(c *Call) bool {
	sources := c.operandTexts()
	if len(sources) > 0 && !c.hasNamed([]string{"-t", "--target-directory"}) {
		sources = sources[:len(sources)-1]
	}
	return slices.ContainsFunc(sources, isSystemFolder)
}

// setsIdentityBit is true of a mode that makes a program run as its owner or its group.
func setsIdentityBit(c *Call) bool {
	mode, _ := c.FirstOperand()
	if strings.Trim(mode.Text, "01234567") == "" {
		digits := strings.TrimLeft(mode.Text, "0")
		return len(digits) == 4 && digits[0] >= '2'
	}
	return strings.Trim(mode.Text, "ugoa+-=,rwxXst") == "" && matchesAny(mode.Text, []string{"*+*s*", "*=*s*"})
}

// BreaksMachine is true of a destructive call on a folder or a file that the system needs, whatever data it leaves.
func (c *Call) BreaksMachine() bool {
	isNeeded := func(name string) bool {
		name = strings.TrimPrefix(name, "of=")
		return isSystemFolder(name) || path.IsAbs(name) && filenames.IsVitalToMachine(name)
	}
	targets := c.operandTexts()
	if c.Deletion() == CopyTargets && len(targets) > 0 {
		targets = targets[len(targets)-1:]
	}
	return c.Has(TakesPaths) && c.Deletion() != Matches && c.Lasting()&Destructive != 0 && slices.ContainsFunc(targets, isNeeded)
}
