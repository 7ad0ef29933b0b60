package main

import (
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
It always exits 0, because agents act on other statuses. A fault is one line on stderr.

Our plugins add --held-open. The payload is then the first line, and stdin stays open
for as long as the agent's own prompt is up.`,
		Example:   "  approvalbot hook " + names[0] + " < payload.json",
		ValidArgs: names,
		Run:       func(_ *cobra.Command, args []string) { runHook(args) },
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

func runHook(args []string) {
	// A broken pipe, whether the agent's or the daemon's, is only a failed write.
	signal.Ignore(syscall.SIGPIPE)
	err := errors.New("an internal error; please report this")
	defer func() {
		_ = recover() // a panic's value could hold request text
		if err != nil {
			fmt.Fprintln(os.Stderr, "approvalbot: no decision:", strings.ReplaceAll(err.Error(), "\n", " "))
		}
	}()
	err = handleHook(args)
}

func handleHook(args []string) error {
	flags := pflag.NewFlagSet("hook", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flag := flags.String("data-dir", "", "")
	heldOpen := flags.Bool("held-open", false, "")
	if err := flags.Parse(args); err != nil {
		return fmt.Errorf("%w; the hook takes only --data-dir and --held-open", err)
	}
	h, err := namedHook(flags.Args())
	if err != nil {
		return err
	}
	dir, err := clientDataDir(*flag)
	if err != nil {
		return err
	}
	if *heldOpen {
		return hook.RunHeld(context.Background(), h, dir, os.Stdin, os.Stdout)
	}
	return hook.Run(context.Background(), h, dir, os.Stdin, os.Stdout)
}
