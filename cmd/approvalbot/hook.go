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
	"approvalbot/internal/wire"
)

// hookCommand gives the hook its help. A real call never reaches cobra, whose
// failures would exit 2 and print to the stream that the agent reads.
func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook claude|codex",
		Short: "Handle one hook payload from an agent",
		Long: `Handle one hook payload, read from stdin, and print the decision or nothing.
It always exits 0, because agents act on other statuses. A fault is one line on stderr.`,
		Example:   "  approvalbot hook claude < payload.json",
		ValidArgs: agentNames,
		Run:       func(_ *cobra.Command, args []string) { runHook(args) },
	}
}

var agentNames = []string{"claude", "codex"}

func agentKind(args []string) (wire.Kind, error) {
	if len(args) != 1 || !slices.Contains(agentNames, args[0]) {
		return "", errors.New("name one agent: claude or codex")
	}
	return wire.Kind(args[0]), nil
}

// hookArguments returns args without "hook", if that is the subcommand. Only
// flags and their values can stand before it.
func hookArguments(args []string) ([]string, bool) {
	if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
		return nil, false
	}
	for i, arg := range args {
		switch previous := args[max(0, i-1)]; {
		case i > 0 && previous == "--data-dir":
		case arg == "hook":
			return slices.Delete(slices.Clone(args), i, i+1), true
		case !strings.HasPrefix(arg, "-") && (!strings.HasPrefix(previous, "-") || strings.Contains(previous, "=")):
			return nil, false
		}
	}
	return nil, false
}

func runHook(args []string) {
	// A broken pipe, whether the agent's or the daemon's, is only a failed write.
	signal.Ignore(syscall.SIGPIPE)
	err := errors.New("an internal error; please report this")
	defer func() {
		if _ = recover(); err != nil { // a panic's value could hold request text
			fmt.Fprintln(os.Stderr, "approvalbot: no decision:", strings.ReplaceAll(err.Error(), "\n", " "))
		}
	}()
	err = handleHook(args)
}

func handleHook(args []string) error {
	flags := pflag.NewFlagSet("hook", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flag := flags.String("data-dir", "", "")
	if err := flags.Parse(args); err != nil {
		return fmt.Errorf("%w; the hook takes only --data-dir", err)
	}
	kind, err := agentKind(flags.Args())
	if err != nil {
		return err
	}
	dir, err := clientDataDir(*flag)
	if err != nil {
		return err
	}
	return hook.Run(context.Background(), kind, dir, os.Stdin, os.Stdout)
}
