// Command approvalbot sends the permission prompts of coding agents to
// Telegram, takes the operator's answer, and keeps a body-free audit ledger.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// An exitError ends the program with a status other than 1. Its error may be nil.
type exitError struct {
	status int
	err    error
}

func (e exitError) Error() string { return fmt.Sprint(e.err) }

const usageStatus = 2

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	if rest, ok := hookArguments(args); ok {
		return runHook(rest)
	}
	root := rootCommand()
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	status := 1
	if exit, ok := errors.AsType[exitError](err); ok {
		status = exit.status
		err = exit.err
	}
	if err != nil {
		complain(err)
	}
	if !started {
		fmt.Fprintf(os.Stderr, "Usage: %s\nRun '%s --help' for more.\n", cmd.UseLine(), cmd.CommandPath())
		return usageStatus
	}
	return status
}

var commands = []func() *cobra.Command{
	demoCommand,
	setupCommand,
	serveCommand,
	statusCommand,
	doctorCommand,
	auditCommand,
	execCommand,
	restoreCommand,
	acpCommand,
	connectCommand,
	relayCommand,
	hostsCommand,
	installCommand,
	uninstallCommand,
	hookCommand,
	previewCommand,
	explainCommand,
	versionCommand,
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "approvalbot",
		Short: "Answer coding agents' permission prompts from Telegram",
		Example: `  approvalbot demo    # see it work, with no token
  approvalbot setup   # connect your own bot and agents`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().String("data-dir", "", "settings, socket and ledger (BOT_DATA_DIR; default ~/.local/state/approvalbot)")
	for _, command := range commands {
		root.AddCommand(command())
	}
	addBuiltInCommands(root)
	return root
}

// addBuiltInCommands adds cobra's help and completion, each with an example like ours.
func addBuiltInCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  approvalbot help setup"
		case "completion":
			cmd.Example = "  source <(approvalbot completion bash)"
			for _, shell := range cmd.Commands() {
				shell.Example = "  approvalbot completion " + shell.Name() + " > approvalbot." + shell.Name()
			}
		}
	}
}

// untilSignal returns a context that ends when the process is asked to stop.
func untilSignal(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
}
