package risk

import (
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/shell"
)

// ofForeign judges the code in another language that a command is given. That code is
// not parsed, so only well-known calls and the commands that it quotes are found.
func ofForeign(c *shell.Command) Hints {
	var hints Hints
	for _, code := range c.Foreign {
		if c.Call.Program.Runs == programs.AnyArgument && !startsCommands(code.S) {
			continue // an awk program that only filters is as plain as a grep
		}
		hints |= InlineCode | when(removesFiles(code.S), Destructive)
	}
	for _, call := range QuotedCalls(c) {
		hints |= ofEffects(call.Effects())
	}
	return hints
}

func containsAny(code string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(code, piece) })
}

func startsCommands(code string) bool {
	return containsAny(code, "system(", "system ", "popen", "subprocess", "child_process", "exec(", `exec "`, "exec '", "execSync(", "execute(",
		"shell script", "| getline")
}

func removesFiles(code string) bool {
	return containsAny(code, "rmtree", "os.remove(", "unlink(", "rmdir(", "rmSync(", "unlinkSync(", "rmdirSync(", "fs.rm(",
		"promises.rm(", "removedirs(", "remove_tree", "unlink glob", `unlink "`, "unlink '", "FileUtils.rm", "File.delete", "Deno.remove", "Remove-Item")
}

// QuotedCalls returns the known programs that a command's code in another language may start.
func QuotedCalls(c *shell.Command) (calls []programs.Call) {
	for _, code := range c.Foreign {
		runsBackticks := (c.Name == "perl" || c.Name == "ruby" || c.Name == "php") && strings.Contains(code.S, "`")
		if startsCommands(code.S) || runsBackticks {
			calls = append(calls, skimQuotations(code.S)...)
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
