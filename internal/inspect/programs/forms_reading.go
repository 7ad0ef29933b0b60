package programs

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// reading puts forms into the Reading family.
func reading(forms ...Form) []Form {
	for i := range forms {
		forms[i].Family = Reading
	}
	return forms
}

func builtinForms() []Form {
	return reading(
		Form{Phrase: "echo", Operands: OnlyText},
		Form{Phrase: "printf", Operands: OnlyText, If: formatsOnlyText},
		Form{Phrase: "cd", If: entersOneFolder},
		Form{Phrase: "pwd|true", Operands: NoOperands},
		Form{Phrase: "sleep", Operands: TextOperands},
		Form{Phrase: "test", Facts: Ungrouped, Files: names("-e -f -d -s -x"), Operands: NoOperands},
		Form{Phrase: "which|basename|dirname", Operands: TextOperands},
	)
}

func folderForms() []Form { return []Form{{Phrase: "mkdir", Facts: SwapsFiles, Letters: "p"}} }

func entersOneFolder(u *Use) bool {
	u.Globs = nil
	return len(u.operands) == 1
}

// formatsOnlyText refuses -v and every conversion but %s: shells assign to variables and evaluate arithmetic for others.
func formatsOnlyText(u *Use) bool {
	if len(u.operands) == 0 {
		return false
	}
	format := u.operands[0].Text
	rest := strings.NewReplacer("%s", "", `\n`, "", `\t`, "").Replace(format)
	return !strings.HasPrefix(format, "-") && !strings.ContainsAny(rest, `%\`)
}

func listingForms() []Form {
	return reading(
		Form{Phrase: "ls", Letters: "1aAdFGhilnpRrSst", Flags: names("--all --color=")},
		Form{Phrase: "du", Letters: "achkms", Texts: names("-d --max-depth")},
		Form{Phrase: "stat|realpath"},
		Form{Phrase: "file", Letters: "b"},
		Form{Phrase: "readlink", Letters: "f"},
		Form{Phrase: "tree", Facts: Ungrouped, Flags: names("-a -d -f -F --dirsfirst --noreport --gitignore"), Texts: names("-L -I -P")},
		Form{
			Phrase: "find",
			Facts:  Ungrouped,
			Flags:  names("-o -or -a -and -not -print -print0 -prune -empty -ls -quit"),
			Texts:  names("-name -iname -path -ipath -regex -type -maxdepth -mindepth -mtime -mmin -size"),
			Files:  names("-newer"),
		},
	)
}

func textForms() []Form {
	return reading(
		Form{Phrase: "cat", Letters: "AbEensTtv"},
		Form{Phrase: "head|tail", Facts: Counts, Letters: "qv", Texts: names("-n -c --lines --bytes")},
		Form{Phrase: "wc", Letters: "clmwL"},
		Form{Phrase: "nl", Texts: names("-b -n -s -v -w")},
		Form{Phrase: "tac|cksum|md5sum|shasum|sha1sum|sha256sum|sha512sum|cmp"},
		Form{Phrase: "comm", Letters: "123"},
		Form{Phrase: "diff", Facts: Descends, Letters: "bBiqruwy", Flags: names("--brief")},
		Form{Phrase: "cut", Letters: "s", Texts: names("-b -c -d -f")},
		Form{Phrase: "sort", Letters: "bfghnruV", Texts: names("-k -t")},
		Form{Phrase: "uniq", Letters: "cdiu", Operands: NoOperands}, // a second operand would be written
		Form{Phrase: "tr", Letters: "cds", Operands: TextOperands},
		Form{Phrase: "sed", Letters: "nEr", Operands: PatternThenPaths, If: sedOnlyPrints},
		Form{
			Phrase:   "jq",
			Letters:  "cejMnrRsS",
			Flags:    names("--raw-output --compact-output --slurp --sort-keys"),
			Operands: PatternThenPaths,
			If:       func(u *Use) bool { return len(u.operands) > 0 && isClosedFilter(u.operands[0].Text) },
		},
	)
}

func searchForms() []Form {
	const shared = "--line-number --ignore-case --fixed-strings --word-regexp --invert-match --count --only-matching --quiet " +
		"--files-with-matches --files-without-match --with-filename --no-filename "
	const sharedTexts = "-e -m -A -B -C --regexp --max-count --after-context --before-context "
	return reading(
		Form{
			Phrase:   "grep|egrep|fgrep",
			Facts:    Counts,
			Letters:  "acEFhHiIlLnoPqrsvwx",
			Flags:    names(shared + "--recursive --extended-regexp --line-buffered --color="),
			Texts:    names(sharedTexts + "--include --exclude --exclude-dir"),
			Operands: PatternThenPaths,
			Recurses: names("-r --recursive"),
			If:       findsEndings,
		},
		Form{
			Phrase:   "rg",
			Facts:    Descends | ObeysIgnoreFiles,
			Letters:  "cFHiIlnNoPqsSUvwx",
			Flags:    names(shared + "--files --smart-case --no-heading --heading --multiline --pcre2 --json --count-matches --no-messages"),
			Texts:    names(sharedTexts + "-g -t -T -M --glob --iglob --type --type-not --context --color --max-depth --max-columns --sort"),
			Operands: PatternThenPaths,
			If:       findsEndings,
		},
	)
}

// findsEndings notes which files a search is limited to. A pattern of rg's also brings in hidden
// and ignored files, so with one that is more than an ending the search may meet anything.
func findsEndings(u *Use) bool {
	for _, pattern := range slices.Concat(u.values["-g"], u.values["--glob"], u.values["--iglob"], u.values["--include"]) {
		if pattern != "" && pattern[0] == '!' && u.Has(ObeysIgnoreFiles) {
			continue
		}
		choices, isEnding := strings.CutPrefix(strings.TrimPrefix(pattern, "**/"), "*.")
		for ending := range strings.SplitSeq(strings.Trim(strings.ToLower(choices), "{}"), ",") {
			if !isEnding || strings.ContainsAny(ending, `*?[{}\/ `) {
				u.Endings = append(u.Endings, anyEnding)
			}
			u.Endings = append(u.Endings, "."+ending)
		}
	}
	for _, kind := range slices.Concat(u.values["-t"], u.values["--type"]) {
		if !slices.Contains(names("ts typescript js go py rust java c cpp css html md"), kind) { // no sensitive file is of these
			u.Endings = append(u.Endings, anyEnding)
		}
	}
	u.Excluded = slices.DeleteFunc(u.values["--exclude-dir"], func(name string) bool { return strings.ContainsAny(name, `*?[\`) })
	if u.given("--exclude") { // grep then reads what no pattern matches
		u.Endings = nil
	}
	return true
}

const anyEnding = ""

// sedScript matches scripts that only select, print and substitute. No pattern holds a
// slash, not even in brackets, so every sed ends it at the same place.
var sedScript = sync.OnceValue(func() *regexp.Regexp {
	const (
		pattern = `(?:[^/\\\[\n]|\\[^\nc]|\[\^?[^/\\\[\]\n^][^/\\\[\]\n]*\])*`
		address = `(?:\d+|\$|/` + pattern + `/)`
		command = ` *(?:` + address + `(?:,(?:\+\d+|` + address + `))?)? *(?:[pdq=]|s/` + pattern + `/` + pattern + `/[gp]*) *`
	)
	return regexp.MustCompile(`^` + command + `(?:;` + command + `)*;?$`)
})

func sedOnlyPrints(u *Use) bool {
	if len(u.operands) == 0 {
		return false
	}
	script := u.operands[0].Text
	printsLines := strings.Trim(script, "0123456789,;$p") == "" // the usual case, which spares compiling the pattern
	return printsLines || sedScript().MatchString(script)
}

// isClosedFilter is true of a jq filter that reads neither the environment nor a module.
func isClosedFilter(filter string) bool {
	words := strings.FieldsFuncSeq(filter, func(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) })
	for word := range words {
		if slices.Contains(names("env ENV import include modulemeta"), word) {
			return false
		}
	}
	return true
}
