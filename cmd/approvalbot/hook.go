package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"approvalbot/internal/client/hook"
	"approvalbot/internal/providers"
	"approvalbot/internal/providers/agent"
)

// hookCommand gives the hook its help. A real call never reaches cobra, whose
// failures would exit 2 and print to the stream that the agent reads.
func hookCommand() *cobra.Command {
	names := hookedNames()
	return &cobra.Command{
		Use:   "hook " + strings.Join(names, "|"),
		Short: "Handle one hook payload from an agent",
		Long: `Handle one hook payload, read from stdin, and print the decision or nothing.
It exits 0, because agents act on other statuses. A fault is one line on stderr.

Our plugins add --held-open. The payload is then the first line, and stdin stays open
for as long as the agent's own prompt is up.

With --guard it judges a tool call, and holds one that cannot be taken back. A fault
then raises the agent's own prompt, or refuses the call. If even that cannot be
printed, it exits 2, which agents take as a refusal.`,
		Example:   "  approvalbot hook " + names[0] + " < payload.json",
		ValidArgs: names,
		Run:       func(_ *cobra.Command, args []string) { os.Exit(runHook(args)) },
	}
}

func hookedNames() (names []string) {
	for _, a := range providers.Hooked() {
		names = append(names, a.Name)
	}
	return names
}

// namedHook returns the hook of the one agent that args name.
func namedHook(args []string) (*agent.Hook, error) {
	for _, a := range providers.Hooked() {
		if len(args) == 1 && args[0] == a.Name {
			return a.Hook, nil
		}
	}
	return nil, errors.New("name one agent: " + strings.Join(hookedNames(), " or "))
}

// hookArguments returns args without "hook", if that is the subcommand. Only
// flags and their values can stand before it.
func hookArguments(args []string) ([]string, bool) {
	if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
		return nil, false
	}
	previous := ""
	for i, arg := range args {
		isFlag := strings.HasPrefix(arg, "-")
		mayBeValue := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=")
		switch {
		case previous == "--data-dir": // a directory may be named hook
		case arg == "hook":
			return slices.Delete(slices.Clone(args), i, i+1), true
		case !isFlag && !mayBeValue:
			return nil, false
		}
		previous = arg
	}
	return nil, false
}

// refusalStatus, with a line on stderr, makes an agent refuse a call.
const refusalStatus = 2

func runHook(args []string) int {
	// A broken pipe, whether the agent's or the daemon's, is only a failed write.
	signal.Ignore(syscall.SIGPIPE)
	// The guard is known by its flag alone, so that it fails closed on a line that does not parse.
	guards := slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--guard") })
	return hookStatus(os.Stderr, guards, func() error { return handleHook(args, guards) })
}

// hookStatus runs a hook, and names its fault or its panic in one line. A guard that is left with no reply refuses.
func hookStatus(stderr io.Writer, guards bool, handle func() error) (status int) {
	err := hook.ErrInternal
	defer func() {
		if recover() != nil && guards { // a panic's value could hold request text
			err = fmt.Errorf("%w: %w", hook.ErrNoReply, err)
		}
		if err != nil {
			_, _ = fmt.Fprintln(stderr, "approvalbot: no decision:", strings.ReplaceAll(err.Error(), "\n", " "))
		}
		if errors.Is(err, hook.ErrNoReply) {
			status = refusalStatus
		}
	}()
	err = handle()
	return 0
}

func handleHook(args []string, guards bool) error {
	v := hook.Invocation{In: os.Stdin, Out: os.Stdout}
	v.Fault = parseHook(args, &v)
	if !guards {
		return v.Relay(context.Background())
	}
	if v.Hook == nil || v.Hook.Guard == nil {
		v.Fault = cmp.Or(v.Fault, errors.New("this agent cannot be guarded; drop --guard"))
		v.Hook = likeliestGuard(args)
		v.HeldOpen = slices.Contains(args, "--held-open")
	}
	return v.Guard(context.Background())
}

func parseHook(args []string, v *hook.Invocation) (err error) {
	flags := pflag.NewFlagSet("hook", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	dataDir := flags.String("data-dir", "", "")
	flags.BoolVar(&v.HeldOpen, "held-open", false, "")
	flags.Bool("guard", false, "")
	if err := flags.Parse(args); err != nil {
		return fmt.Errorf("%w; the hook takes only --data-dir, --guard and --held-open", err)
	}
	v.Hook, err = namedHook(flags.Args())
	if err != nil {
		return err
	}
	v.DataDir, err = clientDataDir(*dataDir)
	return err
}

// likeliestGuard returns the hook in whose words a faulty line refuses a call: that of an agent
// which it names, or else the first, whose refusal is the most widely understood.
func likeliestGuard(args []string) *agent.Hook {
	hooked := providers.Hooked()
	for _, a := range hooked {
		if a.Hook.Guard != nil && slices.Contains(args, a.Name) {
			return a.Hook
		}
	}
	first := hooked[0].Hook
	first.Guard.Prompt = nil // another agent would run the call
	return first
}
