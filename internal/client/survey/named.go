package survey

import (
	"path"
	"slices"
	"strings"

	"approvalbot/internal/inspect/filenames"
)

const maxSettingsFile = 1 << 20

// wordsOf returns what may be a path in a settings file. Instructions mention many files, and load only those after an @.
func (s *surveyor) wordsOf(name string) (words []string) {
	meaning := filenames.Of(s.fromRoot(name))
	isProse := slices.Contains([]string{".md", ".mdc"}, path.Ext(name))
	isRecord := slices.Contains([]string{".sample", ".log", ".jsonl", ".lock", ".png"}, path.Ext(name))
	if isRecord || meaning == filenames.Ordinary && (!isProse || strings.HasPrefix(s.fromRoot(name), ".")) {
		return nil
	}
	text := strings.ReplaceAll(string(s.whole(name, maxSettingsFile)), `\/`, "/")
	for word := range strings.FieldsFuncSeq(filenames.FoldName(text), endsPath) {
		if !isProse || word[0] == '@' {
			words = append(words, path.Clean("/"+strings.Trim(word, "@.")))
		}
	}
	return words
}

func endsPath(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`\\,;:=|&<>()[]{}", r) }

// isNamed reports whether a word may mean a file, given by its path from the settings' folder.
// A program may also be named from a folder on the way, without its ending, or as a module.
func isNamed(file string, words []string) bool {
	file = filenames.FoldName(file)
	file = path.Clean("/" + file[strings.LastIndexFunc(file, endsPath)+1:])
	isProgram := filenames.IsProgram(file)
	stem := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/index"), "/__main__")
	return slices.ContainsFunc(words, func(word string) bool {
		asModule := strings.ReplaceAll(word, ".", "/")
		return strings.HasSuffix(word, file) || isProgram && (strings.HasSuffix(file, word) || stem != "" && asModule == stem)
	})
}
