package shell

// A Field is one of the arguments that a word becomes, before any glob is matched.
type Field struct {
	Text string // with quotes removed and variables put in
	// Glob is set if it holds an unquoted *, ? or [. It is then Text as a shell pattern, with a backslash before each quoted special byte.
	Glob string
	Home bool // it starts with a ~ that stands for the user's home
	// Fresh is set if it is what mktemp has just made, or a path under that with no "..". Text then means nothing.
	Fresh bool
}

// Fields returns what w becomes after braces, variables and splitting. It reports false if the text does not show that.
func (s *Script) Fields(w Word) (fields []Field, known bool) {
	if w.IsComputed() {
		return nil, false
	}
	return []Field{{Text: w.S, Home: w.Home}}, true
}
