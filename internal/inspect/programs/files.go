package programs

// files are the programs that work on files and on text.
func files() []Program {
	recursive := Rule{With: []string{"-R"}, Earns: Destructive}
	return []Program{
		{Names: []string{"rm", "rmdir", "unlink", "shred", "truncate"}, Traits: TakesPaths, Earns: Destructive},
		{Names: []string{"cp", "mv", "install", "tee"}, Traits: TakesPaths | WritesOperands},
		{Names: []string{"ln", "ls", "tar"}, Traits: TakesPaths},
		{Names: []string{"touch", "mkdir"}, Traits: TakesPaths | NeverStores},
		{Names: []string{"cat"}, Traits: TakesPaths | Relays},
		{Names: []string{"dd"}, Traits: TakesPaths | WritesOperands, Rules: []Rule{{Words: []string{"of=*"}, Earns: Destructive}}},
		{Names: []string{"chmod"}, Traits: TakesPaths, Rules: []Rule{recursive, {Words: []string{"u+s*", "g+s*", "+s*", "475*", "275*"}, Earns: Privileged}}},
		{Names: []string{"chown", "chgrp"}, Traits: TakesPaths, Rules: []Rule{recursive, {Words: []string{"root*"}, Earns: Privileged}}},
		{
			Names:   []string{"find"},
			Traits:  TakesPaths | WordOptions,
			Options: Options{"-exec": Action, "-execdir": Action, "-ok": Action, "-okdir": Action},
			Runs:    Actions,
			Rules:   []Rule{{Words: []string{"-delete"}, Earns: Destructive}},
		},
		{Names: []string{"7z", "7za", "7zz", "rar", "unrar"}, Options: Options{"-p": Password | Glued}},
		{Names: []string{"zip", "unzip"}, Options: Options{"-P": Password}},
		{Names: []string{"base64"}, Traits: Relays},
		{Names: []string{"tr"}, Traits: TakesText | Relays},
		{Names: []string{"cut", "expr"}, Traits: TakesText},
		{Names: []string{"grep", "egrep", "rg"}, Traits: PatternFirst | NeverStores},
		{Names: []string{"sed"}, Traits: PatternFirst, Options: Options{"-f": ScriptFile, "--file": ScriptFile}},
		{Names: []string{"jq"}, Traits: PatternFirst, Options: Options{"-f": ScriptFile | Detached, "--from-file": ScriptFile}},
	}
}
