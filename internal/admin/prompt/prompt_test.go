package prompt

import (
	"bufio"
	"context"
	"errors"
	"strings"
	"testing"
)

func TestConfirm(t *testing.T) {
	for _, c := range []struct {
		typed            string
		suggestion, want bool
		wantErr          error
	}{
		{typed: "\n", suggestion: true, want: true},
		{typed: "\n"},
		{typed: " YES \r\n", want: true},
		{typed: "y", want: true},
		{typed: "No\n", suggestion: true},
		{typed: "", suggestion: true, wantErr: ErrNoAnswer},
	} {
		d := Dialog{in: bufio.NewReader(strings.NewReader(c.typed))}
		got, err := d.Confirm(t.Context(), "Go on?", c.suggestion)
		if got != c.want || !errors.Is(err, c.wantErr) {
			t.Errorf("%q: got %v, %v, want %v, %v", c.typed, got, err, c.want, c.wantErr)
		}
	}
}

func TestAPipeGetsTheDetailsOnce(t *testing.T) {
	for _, c := range []struct {
		typed, details string
		want           bool
	}{
		{typed: "d\ny\n", details: "the diff", want: true},
		{typed: "Details\n\n", details: "the diff", want: true},
		{typed: "d\nd\ny\n", details: "the diff"},
		{typed: "d\ny\n"},
	} {
		d := Dialog{in: bufio.NewReader(strings.NewReader(c.typed))}
		got, err := d.ConfirmOrShow(t.Context(), "Go on?", true, c.details)
		if got != c.want || (err == nil) != c.want {
			t.Errorf("%q: got %v, %v, want %v", c.typed, got, err, c.want)
		}
	}
}

func TestUnattendedTakesTheSuggestionUntilInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	d := New(true)
	if got, err := d.Confirm(ctx, "Go on?", true); !got || err != nil {
		t.Errorf("got %v, %v, want a yes", got, err)
	}
	interrupt()
	if got, err := d.Confirm(ctx, "Go on?", true); got || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v, want the interruption", got, err)
	}
}
