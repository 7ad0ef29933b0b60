package programs

import (
	"net/url"
	"slices"
	"strings"
)

// Erases reports whether database statements remove or rewrite data. It reads SQL and its
// relatives, MongoDB's methods and Redis's flushes, and ignores literals and comments.
func Erases(statements string) bool {
	if tokensErase(statementTokens(statements, false)) {
		return true
	}
	// Dialects differ on whether a backslash escapes a quote, so both readings count.
	return strings.Contains(statements, `\`) && tokensErase(statementTokens(statements, true))
}

// quotedToken stands for a string or a quoted name.
const quotedToken = "'"

// statementTokens splits text into upper-case words and single marks, line breaks among them.
func statementTokens(text string, backslashEscapes bool) []string {
	var tokens []string
	text = strings.ToUpper(text)
	for text != "" {
		length := 1
		switch first := text[0]; {
		case strings.HasPrefix(text, "--"):
			length = strings.IndexByte(text, '\n')
			if length < 0 {
				return tokens
			}
		case strings.HasPrefix(text, "/*"):
			comment, _, _ := strings.Cut(text, "*/")
			length = min(len(comment)+len("*/"), len(text))
		case first == '\'' || first == '"' || first == '`':
			length = quotedLength(text, backslashEscapes)
			tokens = append(tokens, quotedToken)
		case isStatementWordByte(first):
			for length < len(text) && isStatementWordByte(text[length]) {
				length++
			}
			tokens = append(tokens, text[:length])
		case first != ' ' && first != '\t' && first != '\r':
			tokens = append(tokens, text[:1])
		}
		text = text[length:]
	}
	return tokens
}

func isStatementWordByte(c byte) bool { return isAlphanumeric(c) || c == '_' || c >= 0x80 }

func quotedLength(text string, backslashEscapes bool) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i + 1
		}
		if backslashEscapes && text[i] == '\\' {
			i++
		}
	}
	return len(text)
}

func tokensErase(tokens []string) bool {
	start := 0
	for i, token := range tokens {
		if token != ";" {
			continue
		}
		if statementErases(tokens[start:i]) {
			return true
		}
		start = i + 1
	}
	return statementErases(tokens[start:])
}

// statementErases tries every place where a command may start, since one may be nested in another.
func statementErases(tokens []string) bool {
	var words []string
	var starts []int
	previous := "\n"
	for _, token := range tokens {
		if token != "\n" {
			if slices.Contains([]string{"\n", "(", ")", "BEGIN", "THEN", "ANALYZE", "BATCH"}, previous) {
				starts = append(starts, len(words))
			}
			words = append(words, token)
		}
		previous = token
	}
	if len(words) == 0 || words[0] == "EXPLAIN" && !slices.Contains(words, "ANALYZE") {
		return false
	}
	if callsErasingMethod(words) || altersAway(words) || rewritesGraph(words) {
		return true
	}
	return slices.ContainsFunc(starts, func(start int) bool { return commandErases(words[start:]) })
}

func commandErases(words []string) bool {
	const lookAhead = 12 // enough for a qualified name and an alias, and it keeps the cost linear
	rest := words[1:min(len(words), lookAhead)]
	next := ""
	if len(rest) > 0 {
		next = rest[0]
	}
	switch words[0] {
	case "FLUSHALL", "FLUSHDB":
		return true
	case "DROP", "TRUNCATE":
		return next != "" && !slices.Contains([]string{"(", ",", ")", "=", "FROM"}, next)
	case "DELETE":
		return next != "," && (slices.Contains(rest, "FROM") || slices.Contains(rest, "WHERE"))
	case "UPDATE":
		return slices.Contains(rest, "SET") || slices.Contains(rest, "JOIN")
	case "REPLACE", "MERGE":
		return next == "INTO"
	case "INSERT":
		return next == "OVERWRITE"
	case "CREATE":
		return len(rest) > 2 && rest[1] == "REPLACE" && slices.Contains([]string{"TABLE", "SCHEMA", "DATABASE"}, rest[2])
	case "RESET", "PURGE":
		return next == "MASTER" || next == "BINARY"
	case "SHUTDOWN":
		return next == "NOSAVE"
	case "RESTORE":
		return next == "DATABASE"
	}
	return false
}

// altersAway is true of an ALTER that drops more than a default or a NOT NULL, or that rewrites rows.
func altersAway(words []string) bool {
	if words[0] != "ALTER" {
		return false
	}
	for i := 1; i+1 < len(words); i++ {
		isRemoval := slices.Contains([]string{"DROP", "TRUNCATE", "DELETE", "UPDATE"}, words[i])
		if isRemoval && words[i-1] != "ON" && words[i+1] != "DEFAULT" && words[i+1] != "NOT" {
			return true
		}
	}
	return false
}

// rewritesGraph is true of Cypher that deletes or changes what it matched.
func rewritesGraph(words []string) bool {
	return words[0] == "MATCH" && AnyMatches(words, "DELETE", "REMOVE", "SET")
}

func callsErasingMethod(words []string) bool {
	methods := []string{"DROP*", "DELETEONE", "DELETEMANY", "REMOVE", "UPDATE", "UPDATEONE", "UPDATEMANY",
		"REPLACEONE", "FINDONEAND*", "FINDANDMODIFY", "SHUTDOWNSERVER"}
	for i := 1; i+1 < len(words); i++ {
		if words[i-1] == "." && words[i+1] == "(" && matchesAny(words[i], methods) {
			return true
		}
	}
	return false
}

// SpellsErasure is Erases for text that may as well be prose or a name, such as "drop rate" or drop-zone.
func SpellsErasure(text string) bool { return hasErasingPhrase(text) && Erases(text) }

func hasErasingPhrase(text string) bool {
	forms := []string{"*drop table *", "*drop schema *", "*drop database *", "*drop column *", "*delete from *", "*truncate table *", "*update *set *=*"}
	return matchesAny(strings.ToLower(text), forms) || strings.Contains(text, "TRUNCATE ")
}

// jsonEscapes puts back a line break, and keeps a quoted name apart from the string that holds it.
var jsonEscapes = strings.NewReplacer(`\n`, "\n", `\"`, "`")

// carriesErasure is SpellsErasure for an argument that may wrap its statement in JSON, XML, a header, a form or a URL.
func carriesErasure(argument string) bool {
	if SpellsErasure(argument) { // it may be a bare statement, which decoding would alter
		return true
	}
	if decoded, err := url.QueryUnescape(argument); err == nil {
		argument = decoded
	}
	text := jsonEscapes.Replace(argument)
	if !hasErasingPhrase(text) { // then no field has one
		return false
	}
	fields := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(`"'?&>`, r) })
	return slices.ContainsFunc(append(fields, text), func(field string) bool {
		value := field[strings.IndexAny(field, "=:")+1:]
		return SpellsErasure(field) || SpellsErasure(value)
	})
}
