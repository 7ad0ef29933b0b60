package history

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/action"
)

// A Writer prints entries in one format.
type Writer interface {
	Write(*Entry) error
	Flush() error
}

const bufferSize = 64 << 10

type textWriter struct {
	*bufio.Writer
	hostWidth int
	heading   bool // is still to be written
}

// Text returns a writer of one line for each ask, for people.
func Text(out io.Writer, known *Names, heading bool) Writer {
	const widest = 24 // a longer name shifts only its own line
	w := &textWriter{Writer: bufio.NewWriterSize(out, bufferSize), hostWidth: len("HOST"), heading: heading}
	for _, name := range known.hosts {
		w.hostWidth = max(w.hostWidth, min(utf8.RuneCountInString(name), widest))
	}
	return w
}

func (w *textWriter) Write(e *Entry) error {
	if w.heading {
		w.heading = false
		_ = w.line("ASKED (UTC)", "HOST", "PROVIDER", "TOOL", "RISK", "ENDING", "WHO") // the next line has the same error
	}
	host := e.Host
	if e.SSH != "" {
		host += " → " + e.SSH
	}
	who := joinLabelled("", describe(e.Actors), "a yes that fell short:", describe(e.ShortYeses), "ref", e.Ref, "under ref", e.YesRef)
	return w.line(toSecond(e.AskedAt), host, e.Provider, e.Tool, e.Risk, ending(e), who)
}

func toSecond(moment string) string {
	when, _, _ := strings.Cut(strings.Replace(moment, "T", " ", 1), ".")
	return when
}

// joinLabelled takes labels, each followed by its value, and leaves out those whose value is empty.
func joinLabelled(pairs ...string) (joined string) {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			joined += "; " + strings.TrimPrefix(pair[0]+" "+pair[1], " ")
		}
	}
	return strings.TrimPrefix(joined, "; ")
}

func (w *textWriter) line(when, host, provider, tool, risk, ending, who string) error {
	cell := func(text string) string { return cmp.Or(text, "-") }
	_, err := fmt.Fprintf(w.Writer, "%-19s  %-*s  %-8s  %-11s  %-15s  %-20s  %s\n",
		cell(when), w.hostWidth, cell(host), cell(provider), cell(tool), cell(risk), cell(ending), cell(who))
	return err
}

// ending says how an ask ended, in the most telling of its labels.
func ending(e *Entry) string {
	switch {
	case e.Decision == "invalidated":
		return cmp.Or(e.Reason, e.Decision)
	case e.Reason == "session_grant":
		return e.Decision + " by grant"
	case e.Reason == action.RuledOut.Reason():
		return e.Decision + " by rule"
	case e.Reason == action.Halted.Reason():
		return e.Decision + " by /stop"
	case e.Reason == action.AlreadyAllowed.Reason():
		return e.Decision + " as held call"
	case e.Scope != "":
		return e.Decision + ", grant " + e.Scope
	}
	return e.Decision
}

// describe lists actors with their ids. A name that could pass for more of the list is quoted.
func describe(actors []Actor) string {
	described := make([]string, len(actors))
	for i, actor := range actors {
		name := actor.Name
		if strings.ContainsAny(name, `(),;"`) {
			name = strconv.Quote(name)
		}
		id := strconv.FormatInt(actor.ID, 10)
		switch {
		case actor.ID == 0:
			described[i] = name
		case name == "":
			described[i] = id
		default:
			described[i] = name + " (" + id + ")"
		}
	}
	return strings.Join(described, ", ")
}

type jsonWriter struct{ *bufio.Writer }

// JSON returns a writer of one object a line.
func JSON(out io.Writer) Writer { return jsonWriter{bufio.NewWriterSize(out, bufferSize)} }

func (w jsonWriter) Write(e *Entry) error {
	if err := json.MarshalWrite(w.Writer, e); err != nil {
		return err
	}
	return w.WriteByte('\n')
}

type csvWriter struct{ table *csv.Writer }

// CSV returns a writer of a table in which a spreadsheet finds no formula.
func CSV(out io.Writer) Writer {
	table := csv.NewWriter(bufio.NewWriterSize(out, bufferSize))
	heading := []string{"asked_at", "answered_at", "host", "ssh", "provider", "tool", "risk", "decision", "outcome", "reason", "scope", "actors"}
	_ = table.Write(heading) // it fits in the buffer
	return csvWriter{table: table}
}

// Write guards only the names: a label or a time starts with a letter or a digit.
func (w csvWriter) Write(e *Entry) error {
	return w.table.Write([]string{
		e.AskedAt, e.AnsweredAt, inert(e.Host), inert(e.SSH), e.Provider, e.Tool, e.Risk,
		e.Decision, e.Outcome, e.Reason, e.Scope, inert(describe(e.Actors)),
	})
}

func (w csvWriter) Flush() error {
	w.table.Flush()
	return w.table.Error()
}

// formulaStart also looks after a semicolon, where a spreadsheet in many languages starts a new cell.
var formulaStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|;)([\s"\\]*[=+\-@])`) })

// inert puts an apostrophe before whatever a spreadsheet could take for a formula.
func inert(cell string) string {
	if !strings.ContainsAny(cell, "=+-@") {
		return cell
	}
	return formulaStart().ReplaceAllString(cell, "$1'$2")
}
