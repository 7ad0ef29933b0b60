package programs

// builtins are the shell's own commands, and their twins on disk.
func builtins() []Program {
	return []Program{
		{Names: []string{"echo"}, Forms: builtinForms, Traits: Prints | TakesText | NeverStores, Options: Options{"-n": Flag, "-e": Flag}},
		{Names: []string{"printf"}, Forms: builtinForms, Traits: Prints | Formats | TakesText | SetsVariables | NeverStores},
		{Names: []string{"pwd", "true", "sleep"}, Forms: builtinForms},
		{Names: []string{"read", "mapfile", "readarray"}, Traits: SetsVariables},
		{Names: []string{"printenv", "set"}, Traits: PrintsVariables},
		{Names: []string{"cd", "pushd"}, Forms: builtinForms, Traits: TakesPaths | ChangesDir},
		{Names: []string{"popd", "chdir", "enable", "shopt", "setopt"}, Traits: MayChangeDir},
		{Names: []string{"trap", "alias"}, Traits: InShell},
		{Names: []string{"source", "."}, Traits: TakesPaths | InShell | MayChangeDir, Runs: Source},
		{Names: []string{"eval"}, Traits: InShell, Wraps: &Wrapper{Joins: true}},
		{Names: []string{"exec"}, Options: valued("-a"), Wraps: &Wrapper{}},
		{Names: []string{"builtin", "noglob"}, Traits: InShell, Wraps: &Wrapper{}},
		{Names: []string{"command"}, Traits: InShell, Options: Options{"-v": Inert, "-V": Inert}, Wraps: &Wrapper{}},
	}
}
