package programs

// filters are the programs that print, search and compare text.
func filters() []Program {
	search := func() Options {
		return valued("-e", "--regexp", "-A", "-B", "-C", "-m", "--after-context", "--before-context", "--max-count").
			and(Options{"-f": Value, "--file": Value})
	}
	inPlace := []string{"-i", "-I", "--i*"}
	return []Program{
		{Names: []string{"cat"}, Forms: textForms, Traits: TakesPaths | Relays, Earns: Reads},
		{
			Names: []string{"head", "tail", "wc", "nl", "tac", "less", "more", "bat", "od", "hexdump", "strings", "diff", "cmp", "comm",
				"cksum", "md5sum", "shasum", "sha1sum", "sha256sum", "sha512sum"},
			Forms:  textForms,
			Traits: TakesPaths,
			Earns:  Reads,
		},
		{Names: []string{"cut"}, Forms: textForms, Options: valued("-d", "-f", "-c", "-b", "--delimiter", "--fields"), Earns: Reads},
		{Names: []string{"sort"}, Forms: textForms, Deletes: OutputOption, Options: valued("-t", "-k", "-o"), Rules: []Rule{{Without: []string{"-o", "--o*"}, Earns: Reads}}},
		{Names: []string{"uniq", "xxd"}, Forms: textForms, Traits: TakesPaths},
		{Names: []string{"base64"}, Traits: Relays},
		{Names: []string{"tr"}, Forms: textForms, Traits: TakesText | Relays},
		{Names: []string{"expr", "seq"}, Traits: TakesText},
		{
			Names:   []string{"grep", "egrep", "fgrep", "zgrep"},
			Forms:   searchForms,
			Traits:  PatternFirst | NeverStores,
			Options: valued("--include", "--exclude", "--exclude-dir").and(search()),
			Earns:   Reads,
		},
		{
			Names:   []string{"rg"},
			Forms:   searchForms,
			Traits:  PatternFirst | NeverStores,
			Options: valued("-g", "--glob", "--iglob", "-t", "--type", "-T", "--type-not", "-r", "--replace", "-M", "--context", "--max-depth").and(search()),
			Rules:   []Rule{{Without: []string{"--pre"}, Earns: Reads}},
		},
		{Names: []string{"ag", "ack"}, Traits: PatternFirst | NeverStores, Earns: Reads},
		{
			Names:   []string{"sed"},
			Forms:   textForms,
			Traits:  PatternFirst,
			Options: valued("-e", "--expression").and(Options{"-f": ScriptFile, "--file": ScriptFile}),
			Rules:   []Rule{{Without: inPlace, Earns: Reads}, {With: inPlace, If: endsWithVital, Earns: Destructive}},
		},
		{Names: []string{"jq"}, Forms: textForms, Traits: PatternFirst, Options: Options{"-f": ScriptFile | Detached, "--from-file": ScriptFile}, Earns: Reads},
	}
}
