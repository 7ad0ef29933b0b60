package main

import (
	"fmt"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/rs/zerolog"
	"golang.org/x/term"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

func wantsColour(f *os.File) bool {
	return isTerminal(f) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

func complain(err error) { fmt.Fprintln(os.Stderr, "approvalbot:", err) }

// printJSON prints one line, with sorted map keys.
func printJSON[T any](value T) error {
	encoded, err := json.Marshal(value, json.Deterministic(true))
	if err == nil {
		_, err = fmt.Printf("%s\n", encoded)
	}
	return err
}

// newLog writes for people on a terminal, and JSON otherwise.
func newLog() zerolog.Logger {
	log := zerolog.New(os.Stderr)
	if isTerminal(os.Stderr) {
		log = zerolog.New(zerolog.ConsoleWriter{Out: os.Stderr, NoColor: !wantsColour(os.Stderr), TimeFormat: time.TimeOnly})
	}
	return log.With().Timestamp().Logger()
}
