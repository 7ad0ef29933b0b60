// Package prompt puts questions to the person at the terminal. The end of input
// is never taken for a yes.
package prompt

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// ErrNoAnswer means that stdin ended before a question was answered.
var ErrNoAnswer = errors.New("the input ended without an answer; run this again and type one, or pass --yes")

// A Dialog reads stdin and writes stdout.
type Dialog struct {
	// Unattended takes every suggested answer without asking.
	Unattended bool
	in         *bufio.Reader
}

// New returns a dialog.
func New(unattended bool) *Dialog {
	return &Dialog{Unattended: unattended, in: bufio.NewReader(os.Stdin)}
}

// Say prints a line.
func (*Dialog) Say(format string, args ...any) { fmt.Printf(format+"\n", args...) }

// Private reports whether a person, and not a log, gets what is said.
func (*Dialog) Private() bool { return term.IsTerminal(int(os.Stdout.Fd())) }

// AtTerminal reports whether a person types the answers, and neither --yes nor a pipe gives them.
func (d *Dialog) AtTerminal() bool { return !d.Unattended && term.IsTerminal(int(os.Stdin.Fd())) }

// Retry tells a person what was wrong with an answer, so that they can be asked
// again. A script would only repeat itself, so for one it returns the problem.
func (d *Dialog) Retry(problem error) error {
	if !d.AtTerminal() {
		return problem
	}
	d.Say("That did not work: %v", problem)
	return nil
}

// Line asks for a line of text. An empty one means the suggestion. Once ctx has
// ended it fails, also when unattended.
func (d *Dialog) Line(ctx context.Context, question, suggestion string) (string, error) {
	if d.Unattended {
		return suggestion, context.Cause(ctx)
	}
	fmt.Printf("%s [%s] ", question, suggestion)
	line, err := await(ctx, d.readLine)
	if err != nil {
		fmt.Println()
	}
	return cmp.Or(line, suggestion), err
}

// Confirm asks until it gets a yes or a no.
func (d *Dialog) Confirm(ctx context.Context, question string, suggestion bool) (bool, error) {
	return d.ConfirmOrShow(ctx, question, suggestion, "")
}

// ConfirmOrShow is Confirm with a third answer, d, which prints the details and asks again.
func (d *Dialog) ConfirmOrShow(ctx context.Context, question string, suggestion bool, details string) (bool, error) {
	choices := "y/N"
	if suggestion {
		choices = "Y/n"
	}
	if details != "" {
		choices += "/d"
	}
	shown := false
	for {
		line, err := d.Line(ctx, question, choices)
		switch {
		case err != nil:
			return false, err
		case line == choices:
			return suggestion, nil
		case isWord(line, "yes"):
			return true, nil
		case isWord(line, "no"):
			return false, nil
		case isWord(line, "details") && details != "" && (d.AtTerminal() || !shown): // a pipe may never end
			d.Say("%s", details)
			shown = true
			continue
		}
		if err := d.Retry(errors.New("answer y or n")); err != nil {
			return false, err
		}
	}
}

// isWord reports whether an answer is a word or its first letter.
func isWord(answer, word string) bool {
	return strings.EqualFold(answer, word) || strings.EqualFold(answer, word[:1])
}

// Secret asks for a line that a terminal does not echo.
func (d *Dialog) Secret(ctx context.Context, question string) (string, error) {
	fd := int(os.Stdin.Fd())
	state, err := term.MakeRaw(fd) // before the question, so that a quick paste is not echoed
	fmt.Print(question, " ")
	defer fmt.Println()
	if err != nil {
		return await(ctx, d.readLine)
	}
	defer func() { _ = term.Restore(fd, state) }()
	return await(ctx, func() (string, error) {
		return term.NewTerminal(bufio.NewReadWriter(d.in, bufio.NewWriter(io.Discard)), "").ReadPassword("")
	})
}

func (d *Dialog) readLine() (string, error) {
	line, err := d.in.ReadString('\n')
	if line != "" {
		return line, nil
	}
	return "", err
}

// await lets a signal end a read.
func await(ctx context.Context, read func() (string, error)) (string, error) {
	lines := make(chan string, 1)
	go func() {
		if line, err := read(); err == nil {
			lines <- line
		}
		close(lines)
	}()
	select {
	case line, ok := <-lines:
		if !ok {
			return "", ErrNoAnswer
		}
		return strings.TrimSpace(line), nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
