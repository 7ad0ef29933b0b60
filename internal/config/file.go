package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"approvalbot/internal/safefile"
)

const fileName = "config.env"

// maxSlips is how many edits from a setting's name still count as a misspelling of it.
const maxSlips = 3

var errVariable = errors.New("variables are not expanded here; write the value out, in single quotes if it holds a $")

// FilePath returns where the settings file of a data directory lies.
func FilePath(dataDir string) string { return filepath.Join(dataDir, fileName) }

// parseLine reads one line at a time, because the library's errors quote the
// rest of the file. The key is empty for a comment or a blank line, and
// errVariable comes with its key.
func parseLine(line string) (key Key, value string, err error) {
	line = strings.TrimSpace(line)
	if line == "" || line[0] == '#' {
		return "", "", nil
	}
	name, raw, assigns := strings.Cut(line, "=")
	raw = strings.TrimSpace(raw)
	if strings.HasPrefix(raw, "#") {
		line = name + "="
	}
	if hasVariable(raw) {
		name = strings.TrimSpace(strings.TrimPrefix(name, "export "))
		if isName(name) {
			return Key(strings.ToUpper(name)), "", errVariable
		}
		return "", "", errVariable
	}
	values, err := godotenv.Unmarshal(line + "\n")
	if err == nil && assigns && len(values) == 1 {
		for name, value := range values {
			if isName(name) {
				return Key(strings.ToUpper(name)), value, nil
			}
		}
	}
	return "", "", errors.New("expected NAME=value on one line, with any quotes closed")
}

// hasVariable reports whether a shell would expand something in a value as it is written.
func hasVariable(raw string) bool {
	if strings.HasPrefix(raw, "'") || strings.HasPrefix(raw, "#") {
		return false
	}
	uncommented, _, _ := strings.Cut(raw, " #")
	return strings.Contains(uncommented, "$")
}

// isName reports whether text could name a setting, and so is safe to quote in an error.
func isName(text string) bool {
	return len(text) <= 64 && madeOf(strings.ToUpper(text), letters+digits+"_")
}

// readLines takes a missing file for one with no lines.
func readLines(dataDir string) ([]string, error) {
	data, err := safefile.ReadOptional(dataDir, fileName)
	if err != nil || data == nil {
		return nil, err
	}
	return safefile.Lines(data), nil
}

func readFile(dataDir string) (values Values, warnings []string, err error) {
	lines, err := readLines(dataDir)
	if err != nil {
		return nil, nil, err
	}
	values = Values{}
	for i, line := range lines {
		key, err := values.addLine(line)
		if err == nil {
			continue
		}
		err = fmt.Errorf("%s line %d: %w", FilePath(dataDir), i+1, err)
		if key == "" || key.stopsDaemon(err) {
			return nil, nil, err
		}
		warnings = append(warnings, err.Error())
	}
	return values, warnings, nil
}

// addLine takes in one line. It returns the setting that the line is about, as far as that can be told.
func (values Values) addLine(line string) (Key, error) {
	key, value, err := parseLine(line)
	if key == "" {
		return "", err
	}
	known, distance := nearest(key)
	switch {
	case key == "BOT_DATA_DIR":
		return key, warning("BOT_DATA_DIR is ignored here; set it in the environment, or pass --data-dir")
	case distance > maxSlips:
		return key, warning(string(key) + " is not a setting and is ignored; approvalbot serve --help lists them")
	case distance > 0: // ignoring it could quietly widen who may answer
		return known, fmt.Errorf("%s is not a setting; did you mean %s?", key, known)
	case err != nil:
		return key, err
	case value == "": // the same as leaving it out
		return key, nil
	case values[key] != "" && values[key] != value:
		return key, fmt.Errorf("%s is set twice, to different values; keep one", key)
	}
	values[key] = value
	return key, nil
}

// nearest returns the known key that is the fewest edits away.
func nearest(key Key) (best Key, distance int) {
	distance = math.MaxInt
	for _, d := range Definitions {
		if n := editDistance(key, d.Key); n < distance {
			best = d.Key
			distance = n
		}
	}
	return best, distance
}

// editDistance is Levenshtein's, computed one row of its table at a time.
func editDistance(a, b Key) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			replaced := diagonal
			if a[i] != b[j] {
				replaced++
			}
			diagonal = row[j+1]
			row[j+1] = min(replaced, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// Store changes settings in the file, keeps every other line, and reports
// whether anything was different. An empty value removes its key.
func Store(dataDir string, changes Values) (changed bool, err error) {
	old, _, err := readFile(dataDir)
	if err != nil {
		return false, err
	}
	lines, err := readLines(dataDir)
	if err != nil {
		return false, err
	}
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		value := changes[key]
		if value == old[key] {
			continue
		}
		changed = true
		lines = slices.DeleteFunc(lines, func(line string) bool {
			assigned, _, _ := parseLine(line)
			return assigned == key
		})
		switch {
		case strings.ContainsAny(value, "'\r\n") || strings.HasSuffix(value, `\`):
			return false, fmt.Errorf("%s cannot be stored with a single quote, a line break or a final backslash; write it without", key)
		case strings.ContainsAny(value, " \t#$\"\\"):
			lines = append(lines, fmt.Sprintf("%s='%s'", key, value))
		case value != "":
			lines = append(lines, fmt.Sprintf("%s=%s", key, value))
		}
	}
	if !changed {
		return false, nil
	}
	return true, safefile.WriteFile(dataDir, fileName, []byte(strings.Join(lines, "\n")+"\n"))
}
