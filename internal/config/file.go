package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"approvalbot/internal/safefile"
)

const fileName = "config.env"

// FilePath returns where the settings file of a data directory lies.
func FilePath(dataDir string) string { return filepath.Join(dataDir, fileName) }

func decode(r io.Reader) (string, error) {
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	return string(text), err
}

func readLines(dataDir string) ([]string, error) {
	data, err := safefile.ReadFile(dataDir, fileName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	text, err := decode(bytes.NewReader(data))
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n"), err
}

// parseLine reads one line at a time, because the library's errors quote the
// rest of the file. The key is empty for a comment or a blank line.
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
		return "", "", errors.New("variables are not expanded here; write the value out, in single quotes if it holds a $")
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

func readFile(dataDir string) (values Values, warnings []string, err error) {
	lines, err := readLines(dataDir)
	if err != nil {
		return nil, nil, err
	}
	values = Values{}
	for i, line := range lines {
		where := fmt.Sprintf("%s line %d", FilePath(dataDir), i+1)
		key, value, err := parseLine(line)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", where, err)
		}
		if key == "" {
			continue
		}
		known, distance := nearest(key)
		switch {
		case distance == 0 && value == "": // the same as leaving it out
		case distance == 0:
			if earlier := values[key]; earlier != "" && earlier != value {
				return nil, nil, fmt.Errorf("%s: %s is set twice, to different values; keep one", where, key)
			}
			values[key] = value
		case distance <= 3: // ignoring it could quietly widen who may answer
			return nil, nil, fmt.Errorf("%s: %s is not a setting; did you mean %s?", where, key, known)
		case key == "BOT_DATA_DIR":
			warnings = append(warnings, where+": BOT_DATA_DIR is ignored here; set it in the environment, or pass --data-dir")
		default:
			warnings = append(warnings, fmt.Sprintf("%s: %s is not a setting and is ignored; approvalbot serve --help lists them", where, key))
		}
	}
	return values, warnings, nil
}

// nearest returns the known key that is the fewest edits away.
func nearest(key Key) (best Key, distance int) {
	distance = math.MaxInt
	for _, d := range Definitions {
		if n := editDistance(key, d.Key); n < distance {
			best, distance = d.Key, n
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
