package routes

import (
	"regexp"
	"strings"
	"sync"

	"approvalbot/internal/config/tables"
)

// regexpSigns finds what a regular expression or a shell's braces have, and a glob would take as it stands.
// In 10.0.0.* or *.prod.* the dot parts a name, but after a lone word, as in prod.*, that is in doubt.
var regexpSigns = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\^|\$$|\||\\[dws.]|[.\]]\+|\{.*,.*\}|\{\d+\}|(^|[-_./])\.\*|[-_]\.\?|(^|/)[a-z][^.*/]*\.\*($|[^.])`)
})

// refuseRegexp fails with the glob that was probably meant, since the rule would quietly miss what it is for.
func refuseRegexp(w tables.Word) error {
	if !regexpSigns().MatchString(w.Folded()) {
		return nil
	}
	text := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(w.Text), "^"), "$")
	text = regexp.MustCompile(`\{[\d,]+\}`).ReplaceAllString(text, "*")
	text = strings.NewReplacer(`\.`, ".", ".*", "*", ".+", "*", ".?", "?", `\d+`, "[0-9]*", `\d`, "[0-9]", `\w+`, "*", `\w*`, "*", `\w`, "?", "]+", "]*").Replace(text)
	globs := strings.Split(text, "|")
	if group := regexp.MustCompile(`^(.*)[({](?:\?:)?(.*)[)}](.*)$`).FindStringSubmatch(text); group != nil {
		globs = strings.FieldsFunc(group[2], func(r rune) bool { return r == '|' || r == ',' })
		for i, choice := range globs {
			globs[i] = group[1] + choice + group[3]
		}
	}
	for i, glob := range globs {
		globs[i] = tables.Word{Text: glob}.String()
	}
	return w.Errorf("%s looks like a regular expression, but patterns here are globs; you probably mean [%s]", w, strings.Join(globs, ", "))
}
