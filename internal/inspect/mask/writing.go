package mask

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/programs"
	"approvalbot/internal/inspect/secrets"
	"approvalbot/internal/inspect/shell"
)

// Writing is prose, source code or a search pattern. It is masked by stricter rules than other text.

// messageOptions take prose in any program, unless the program stores secrets.
var messageOptions = []string{
	"--message", "--title", "--subject", "--notes", "--description", "--comment", "--summary", "--prompt", "--grep", "--search",
}

// authoringPrograms take prose or a pattern after each of authoringOptions.
var (
	authoringPrograms = []string{"git", "gh", "glab", "hg", "jj", "svn", "gt", "tea"}
	authoringOptions  = []string{"-m", "-am", "-qm", "-sm", "-b", "-t", "-d", "-S", "-G", "--body"}
)

var writingExtensions = []string{
	".md", ".mdx", ".rst", ".adoc", ".go", ".rs", ".py", ".rb", ".php", ".java", ".kt", ".swift", ".cs", ".c", ".h", ".cpp",
	".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".vue", ".svelte", ".astro", ".prisma", ".graphql",
}

// isMessage reports whether an argument is the value of an option that takes prose.
func isMessage(c *shell.Command, i int) bool {
	const mostArguments = 64 // keeps a command of many messages linear
	if i == 0 || len(c.Args) > mostArguments {
		return false
	}
	option := c.Args[i-1].S
	if strings.HasPrefix(c.Args[i].S, "--") {
		option, _, _ = strings.Cut(c.Args[i].S, "=")
	}
	authors := slices.Contains(authoringPrograms, c.Name) && slices.Contains(authoringOptions, option)
	return (authors || slices.Contains(messageOptions, option)) && !secrets.ReadsSecret(&c.Call)
}

// searches is true of a command whose arguments are patterns and files.
func searches(c *shell.Command) bool {
	if c.Name == "git" {
		return slices.Contains(c.Call.Args[:min(len(c.Call.Args), 4)], "grep")
	}
	return c.Call.Has(programs.PatternFirst) && c.Call.Has(programs.NeverStores)
}

// printed finds the credentials in an argument of echo. What reaches no file and no command is a remark to the reader.
func (m *commandMasks) printed(w shell.Word) []secrets.Span {
	spans := m.data(w)
	if len(spans) == 0 || m.isConsumed(w) {
		return spans
	}
	return secrets.InWriting(w.S)
}

// isConsumed reports whether a word reaches a file, a variable or a command.
func (m *commandMasks) isConsumed(w shell.Word) bool {
	if m.consumed == nil {
		var ends []shell.Node
		for _, c := range m.script.Commands {
			if c.Input != 0 {
				ends = append(ends, c.Input)
			}
			for _, arg := range c.Args {
				for fill := range arg.Fills() {
					ends = append(ends, fill.From)
				}
			}
		}
		for _, f := range m.script.Files {
			ends = append(ends, f.From)
		}
		for _, a := range m.script.Assigns {
			ends = append(ends, a.Value.Into)
		}
		m.consumed = m.script.Reaching(ends...)
	}
	return m.consumed[w.Into]
}

// readsMessage is true of commands such as git commit -F -.
func readsMessage(c *shell.Command) bool {
	return slices.Contains(authoringPrograms, c.Name) &&
		programs.AnyMatches(c.Call.Args, "commit", "tag", "--body-file*", "--notes-file*")
}

// traceWriting finds the text that reaches a message, a document or a source file.
func (m *commandMasks) traceWriting() {
	var ends []shell.Node
	for _, c := range m.script.Commands {
		if c.Input != 0 && readsMessage(c) {
			ends = append(ends, c.Input)
		}
		for i, w := range c.Args {
			for fill := range w.Fills() {
				if isMessage(c, i) {
					ends = append(ends, fill.From)
				}
			}
		}
	}
	for _, f := range m.script.Files {
		if f.Written && slices.Contains(writingExtensions, path.Ext(f.Path.S)) {
			ends = append(ends, f.From)
		}
	}
	if len(ends) > 0 {
		m.writing = m.script.Reaching(ends...)
	}
}
