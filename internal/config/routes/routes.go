// Package routes reads routes.toml, which says who may approve what. It refuses
// whatever it does not understand, since a rule that is skipped would widen who may answer.
package routes

import (
	"fmt"
	"os"
	"path/filepath"

	"approvalbot/internal/safefile"
)

const fileName = "routes.toml"

// Path returns where the routes file of a data directory lies.
func Path(dataDir string) string { return filepath.Join(dataDir, fileName) }

// Exists reports whether anything is in the file's place.
func Exists(dataDir string) bool {
	_, err := os.Lstat(Path(dataDir))
	return err == nil
}

// A File is what routes.toml says. The zero File stands for none.
type File struct {
	People []Person
	Rules  []Rule
}

// A Person is an entry of [people].
type Person struct {
	Name string
	ID   int64
}

// A Rule is one [[route]]. A key that is not given has its zero value.
type Rule struct {
	Line int

	Hosts       []string   // patterns, in lower case
	Directories [][]string // for each directory, a pattern for each folder from the root down
	Providers   []string
	Risk        []string

	Approvers []int64
	Approvals int
	Chat      int64
	Topic     int
}

// Choices are the words that a rule may use, in lower case.
type Choices struct {
	Providers []string
	Hints     []string
}

// NameOf returns the first name that [people] gives an id, or else the number.
func (f File) NameOf(id int64) string {
	for _, person := range f.People {
		if person.ID == id {
			return person.Name
		}
	}
	return fmt.Sprint(id)
}

// Load reads the file of a data directory, if there is one.
func Load(dataDir string, choices Choices) (File, error) {
	data, err := safefile.ReadOptional(dataDir, fileName)
	if err != nil {
		return File{}, err
	}
	file, err := Parse(data, choices)
	return file, inFile(dataDir, err)
}

// People reads only [people], for those who need names and no rules.
func People(dataDir string) ([]Person, error) {
	data, err := safefile.ReadOptional(dataDir, fileName)
	if err != nil {
		return nil, err
	}
	doc, err := scan(data)
	if err != nil {
		return nil, inFile(dataDir, err)
	}
	people, err := readPeople(doc.people)
	return people, inFile(dataDir, err)
}

func inFile(dataDir string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %w", Path(dataDir), err)
}
