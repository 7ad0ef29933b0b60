// Package demo shows the main job with no token and no network: the real
// daemon, socket, hooks and ledger, on the stand-in, in a temporary directory.
package demo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rs/zerolog"

	"approvalbot/internal/client/hook"
	"approvalbot/internal/config"
	"approvalbot/internal/daemon"
	"approvalbot/internal/ledger"
	"approvalbot/internal/ledger/report"
	"approvalbot/internal/providers"
	"approvalbot/internal/providers/agent"
)

type demo struct {
	phone    *phone
	dataDir  string
	shop     shop
	thesis   string        // the root of another project
	keyboard <-chan string // nil if the answers are played
	out      io.Writer
}

// Run plays the demo. If keyboard is nil, it gives the answers itself.
func Run(ctx context.Context, keyboard io.Reader, out io.Writer, colour bool) error {
	// macOS puts TMPDIR too deep for a socket's path.
	temporary, err := os.MkdirTemp("/tmp", "approvalbot-demo-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temporary) }()
	d := demo{out: out, keyboard: lines(keyboard)}
	root, err := filepath.EvalSymlinks(temporary)
	if err != nil {
		return err
	}
	d.dataDir = filepath.Join(root, "data")
	d.shop, err = newShop(root)
	if err != nil {
		return err
	}
	d.thesis, err = newThesis(root)
	if err != nil {
		return err
	}
	d.phone, err = startPhone()
	if err != nil {
		return err
	}
	defer d.phone.close()

	settings := config.Defaults(d.dataDir)
	settings.Token = func() string { return d.phone.token }
	settings.APIURL = d.phone.url
	settings.Operators = []int64{operator.ID}
	settings.Rate = 100
	running, err := daemon.Start(ctx, daemon.Options{Settings: settings, Log: zerolog.Nop()})
	if err != nil {
		return err
	}
	stop := running.Background(ctx)
	defer stop()

	d.say("This is the real daemon, on a stand-in for Telegram. None of these commands is run.")
	for _, s := range scenes {
		if err := d.play(ctx, s); err != nil {
			return err
		}
	}
	summary, err := report.Summarise(ledger.Directory(d.dataDir), report.Options{})
	if err == nil {
		d.say("\nThe ledger holds two rows for each ask, and none of their text. This is approvalbot audit:\n")
		d.say(strings.TrimSuffix(summary.Text(colour), "\n"))
	}
	return err
}

func lines(r io.Reader) <-chan string {
	if r == nil {
		return nil
	}
	typed := make(chan string)
	go func() {
		for s := bufio.NewScanner(r); s.Scan(); {
			typed <- s.Text()
		}
		close(typed)
	}()
	return typed
}

func (d *demo) say(line string) { _, _ = fmt.Fprintln(d.out, line) }

func (d *demo) play(ctx context.Context, s scene) error {
	asker, ok := providers.Named(s.agent)
	if !ok {
		return fmt.Errorf("the demo's agent %s is not in the list; please report this", s.agent)
	}
	directory := d.shop.root
	if s.losesNotes {
		directory = d.thesis
	}
	earlier := d.phone.latest()
	asking, answered := context.WithCancel(ctx)
	defer answered()
	printed := make(chan string, 1)
	go func() {
		defer answered()
		var reply strings.Builder
		call := hook.Invocation{Hook: withoutTerminal(*asker.Hook), DataDir: d.dataDir, In: strings.NewReader(s.payload(directory)), Out: &reply}
		if err := call.Guard(ctx); err != nil { // it relays a prompt
			reply.WriteString(err.Error())
		}
		printed <- strings.TrimSpace(reply.String())
	}()

	lead := asker.Title + " stops at a permission prompt. This card arrives:"
	silence := "The hook prints nothing, so the agent's own prompt stands."
	if s.guarded {
		d.say("\n" + asker.Title + ", with its prompts off and the guard on, calls: " + s.command)
		lead = "The guard holds it. This card arrives:"
		silence = "That can be taken back, so it passes with no card."
	}
	for {
		card, err := d.phone.await(asking, func(m message) bool { return m.ID > earlier && isOpenCard(m) })
		if err != nil {
			break // the hook has ended
		}
		d.say("\n" + lead + "\n")
		d.show(card)
		if s.swapsScript {
			s.swapsScript = false
			d.say("While the card waits, something changes that script in package.json.")
			if err := d.shop.setTestScript(swappedScript); err != nil {
				return err
			}
		}
		card, err = d.settle(ctx, card, s.answer)
		if err != nil {
			return err
		}
		d.say("The card now ends: " + card.Text[strings.LastIndexByte(card.Text, '\n')+1:])
		earlier = card.ID
		lead = "That yes was for the old script, so nothing runs. A new card shows the new one:"
	}

	reply := <-printed
	if reply != "" {
		d.say("The hook tells the agent: " + reply)
	} else {
		d.say(silence)
	}
	if s.losesNotes && strings.Contains(reply, `"permissionDecision":"allow"`) {
		return d.loseAndRestore(ctx)
	}
	return ctx.Err()
}

// isOpenCard tells a card from the bot's reply to a typed answer, which may have a button too.
func isOpenCard(m message) bool { return len(m.buttons()) > 0 && m.ReplyTo == nil }

func (d *demo) show(card message) {
	for line := range strings.SplitSeq(card.Text, "\n") {
		d.say(strings.TrimRight("  │ "+line, " "))
	}
	buttons := " "
	for _, b := range card.buttons() {
		buttons += fmt.Sprintf(" %d [%s]", slices.Index(numbered(card), b)+1, b.Label)
	}
	d.say(buttons + "\n")
}

// settle gives answers until one closes the card.
func (d *demo) settle(ctx context.Context, card message, played string) (message, error) {
	for {
		answer, ok := d.nextAnswer(ctx, played)
		if !ok {
			return card, errors.New("the demo was ended before the card was answered")
		}
		if strings.TrimSpace(answer) == "" {
			continue
		}
		earlier := d.phone.latest()
		d.give(card, answer)
		m, err := d.phone.await(ctx, func(m message) bool {
			closed := m.ID == card.ID && len(m.buttons()) == 0
			isReply := m.ID > earlier && m.ReplyTo != nil
			return closed || isReply
		})
		if err != nil || m.ID == card.ID {
			return m, err
		}
		d.say("The bot replies: " + m.Text)
	}
}

// nextAnswer returns what is typed, or played if there is no keyboard. It fails when input or ctx ends.
func (d *demo) nextAnswer(ctx context.Context, played string) (answer string, ok bool) {
	_, _ = fmt.Fprint(d.out, "Type a button's number, or a reply such as yes or no, why: ")
	if d.keyboard == nil {
		d.say(played)
		return played, true
	}
	select {
	case answer, ok = <-d.keyboard:
		return answer, ok
	case <-ctx.Done():
		return "", false
	}
}

// give taps the button that answer numbers, or else sends it as a reply.
func (d *demo) give(card message, answer string) {
	n, _ := strconv.Atoi(strings.TrimSpace(answer))
	if n >= 1 && n <= len(card.buttons()) {
		d.phone.tap(card, numbered(card)[n-1])
		return
	}
	d.phone.reply(card, answer)
}

// numbered orders a card's buttons so that 1 allows and 2 denies, also where a grave hint puts Deny first.
func numbered(card message) []button {
	buttons := card.buttons()
	if len(buttons) > 1 && buttons[0].Label == "Deny" {
		slices.Reverse(buttons[:2])
	}
	return buttons
}

// withoutTerminal keeps a made-up request from waiting on the prompt of a real agent, if one started the demo.
func withoutTerminal(h agent.Hook) *agent.Hook {
	guard := *h.Guard
	guard.Prompt = nil
	h.Guard = &guard
	h.InTerminal = nil
	return &h
}
