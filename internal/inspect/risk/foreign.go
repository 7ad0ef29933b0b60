package risk

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/shell"
)

// maxLaunched is how many programs are looked for among a launcher's arguments, which keeps the cost linear.
const maxLaunched = 8

// ofForeign judges the code in another language that a command is given. That code is
// not parsed, so only well-known calls and the commands that it quotes are found.
func ofForeign(c *shell.Command) Hints {
	hints := when(c.Call.OpensConsole() && slices.ContainsFunc(c.Call.Args, consoleErases), Destructive)
	for _, word := range c.Foreign {
		code := readCode(word.S)
		if c.Call.Program.Runs == programs.AnyArgument && !code.startsCommands() {
			continue // an awk program that only filters is as plain as a grep
		}
		hints |= InlineCode | when(code.removesFiles() || code.erasesData(), Destructive)
	}
	for _, call := range QuotedCalls(c) {
		hints |= ofEffects(call.Effects())
	}
	return hints
}

// foreignCode is a program in another language. What it only quotes, as a script that edits source does, it does not do.
type foreignCode struct {
	whole      string
	bare       string // with its quotations emptied
	quotations []string
}

// readCode empties no quotation unless all pair up. A mark in a comment or a pattern may leave one open.
func readCode(text string) foreignCode {
	const marks = "'\"`"
	code := foreignCode{whole: text}
	var bare strings.Builder
	for start := strings.IndexAny(text, marks); start >= 0; start = strings.IndexAny(text, marks) {
		mark := text[start : start+1]
		if triple := mark + mark + mark; strings.HasPrefix(text[start:], triple) {
			mark = triple
		}
		bare.WriteString(text[:start+1])
		quotation, rest, closes := cutQuotation(text[start+len(mark):], mark)
		if !closes {
			pieces := strings.FieldsFunc(code.whole, func(r rune) bool { return strings.ContainsRune(marks, r) })
			return foreignCode{whole: code.whole, bare: code.whole, quotations: pieces}
		}
		code.quotations = append(code.quotations, quotation)
		text = rest
	}
	code.bare = bare.String() + text
	return code
}

func cutQuotation(text, mark string) (quotation, rest string, closes bool) {
	endsWithLine := mark == `"` || mark == "'"
	for i := 0; i < len(text) && (text[i] != '\n' || !endsWithLine); i++ {
		if rest, closes := strings.CutPrefix(text[i:], mark); closes {
			return text[:i], rest, true
		}
		if text[i] == '\\' {
			i++
		}
	}
	return "", "", false
}

func containsAny(code string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(code, piece) })
}

func (c foreignCode) startsCommands() bool {
	return containsAny(c.bare, "system(", "system ", "popen", "subprocess", "child_process", "exec(", `exec "`, "exec '", "execSync(", "execFile", "spawn", "execute(",
		"__import__(", "shell script", "| getline")
}

func (c foreignCode) removesFiles() bool {
	acting := c.bare
	if c.startsCommands() {
		acting = c.whole
	}
	return containsAny(acting, "rmtree", "os.remove(", "unlink(", "rmdir(", "rmSync(", "unlinkSync(", "rmdirSync(", "fs.rm(",
		"promises.rm(", "removedirs(", "remove_tree", "unlink glob", `unlink "`, "unlink '", "FileUtils.rm", "File.delete", "Deno.remove", "Remove-Item")
}

// erasesData reports whether the code deletes from a database or a service: by a library's method, a statement or a request.
func (c foreignCode) erasesData() bool {
	queries := containsAny(c.bare, "execute", "query(", "exec(", "prepare(", "sql`", "sql(", "unsafe(", "statement(") && !slices.Contains(c.quotations, ":memory:")
	requests := containsAny(c.bare, "fetch(", "req(", "request(", "Request(")
	return containsAny(c.bare, ".deleteMany(", ".delete_many(", ".drop_all(", ".dropDatabase(", ".drop_database(", ".destroy_all", ".delete_all", ".update_all",
		").delete()", ").truncate()", "::truncate(", "db.delete(", ".flushall(", ".flushdb(", ".delete_object", ".delete_bucket(", ".delete_table(", ".delete_collection(", "requests.delete(") ||
		queries && slices.ContainsFunc(c.quotations, programs.SpellsErasure) || requests && slices.ContainsFunc(c.quotations, isDeleteMethod)
}

func isDeleteMethod(quotation string) bool { return strings.EqualFold(quotation, "DELETE") }

func consoleErases(text string) bool { return readCode(text).erasesData() }

// QuotedCalls returns the known programs that a command may start, though the shell's syntax does
// not show it: from its code in another language, or from the arguments of a launcher.
func QuotedCalls(c *shell.Command) (calls []programs.Call) {
	for _, code := range c.Foreign {
		runsBackticks := (c.Name == "perl" || c.Name == "ruby" || c.Name == "php") && strings.Contains(code.S, "`")
		if runsBackticks || readCode(code.S).startsCommands() {
			calls = append(calls, skimQuotations(code.S)...)
		}
	}
	launched := c.Call.Launched()
	for i := 0; i < len(launched) && len(calls) < maxLaunched; i++ {
		switch arg := launched[i]; {
		case !strings.Contains(arg, " ") && i+1 < len(launched) && programs.Lookup(arg).Names != nil:
			calls = append(calls, programs.Match(launched[i:]))
		case i == 0, strings.HasPrefix(arg, "--command="), programs.AnyMatches(launched[i-1:i], "-c", "-C", "--command"):
			calls = append(calls, skimQuotations(strings.TrimPrefix(arg, "--command="))...)
		}
	}
	return calls
}

// skimQuotations skims code as if each quotation were a command. A list such as ["rm", "a"] is one too.
func skimQuotations(code string) (calls []programs.Call) {
	joined := strings.NewReplacer(`", "`, " ", `','`, " ", `', '`, " ", `","`, " ",
		`", ["`, " ", `',['`, " ", `', ['`, " ", `",["`, " ").Replace(code)
	for piece := range strings.FieldsFuncSeq(joined, func(r rune) bool { return r == '"' || r == '\'' || r == '`' }) {
		for call := range shell.Skim(piece) {
			if call.Program.Names != nil && len(call.Args) > 1 {
				calls = append(calls, programs.Match(slices.Clone(call.Args)))
			}
		}
	}
	return calls
}
