package reach

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/filenames"
	"approvalbot/internal/inspect/programs"
)

const wildcards = "*?[{"

// namesSensitive judges each end of a range such as HEAD:a..HEAD:b.
func namesSensitive(text string) bool {
	return filenames.Sensitive(text) || slices.ContainsFunc(strings.Split(text, ".."), filenames.Sensitive)
}

// mayMeanMore is true of a path that a program could read as another: a file of arguments,
// a URL, zsh's =program, a directory of its stack, or a pattern that may climb or match hidden files.
func (p *part) mayMeanMore(piece programs.Piece) bool {
	text := piece.Text
	if text == "" || text[0] == '@' || text[0] == '=' || programs.AnyMatches([]string{strings.ToLower(text)}, "*://*", "file:*", "data:*") {
		return true
	}
	if !slices.Contains(p.use.Globs, piece.Arg) {
		return p.words[0].S == "cd" && text[0] == '+'
	}
	matchesByItself := p.use.Has(programs.UsesGit) || p.use.Family != programs.Reading
	if matchesByItself && mayMatchSensitive(text) {
		return true
	}
	if !strings.ContainsAny(text, wildcards) {
		return false
	}
	hasDotName := strings.Contains("/"+strings.TrimPrefix(text, "./"), "/.")
	return hasDotName || strings.Contains(text, "..") || strings.Count(text, "{") != strings.Count(text, ".{")
}

// mayMatchSensitive judges a pattern that git or a tool expands, whose matches the client does not know.
// It must take a whole folder, or the files with an ordinary ending, or only exclude.
func mayMatchSensitive(pattern string) bool {
	if programs.AnyMatches([]string{pattern}, ":!*", ":^*", ":(exclude)*") {
		return false
	}
	if strings.HasPrefix(pattern, ":(") || strings.Contains(pattern, `\`) || groupsDot(pattern) {
		return true
	}
	base := path.Base(pattern)
	if !strings.ContainsAny(base, wildcards) || strings.Trim(base, "*") == "" {
		return false
	}
	endings, hasEnding := strings.CutPrefix(path.Ext(base), ".")
	return !hasEnding || slices.ContainsFunc(strings.Split(strings.Trim(endings, "{}"), ","), func(ending string) bool {
		return strings.ContainsAny(ending, wildcards+"]") || filenames.Sensitive("."+ending) || ending == "local"
	})
}

// groupsDot is true of a dot in brackets or parentheses, which can spell a hidden name or "..".
func groupsDot(pattern string) bool {
	depth := 0
	for _, r := range pattern {
		switch {
		case r == '[', r == '(':
			depth++
		case r == ']', r == ')':
			depth = max(depth-1, 0)
		case r == '.' && depth > 0:
			return true
		}
	}
	return false
}
