package main

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"approvalbot/internal/admin/install"
	"approvalbot/internal/admin/prompt"
	"approvalbot/internal/config"
	"approvalbot/internal/inspect/sshname"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/wire"
)

func installTargets() []string { return append(install.Names(), "service") }

func uninstallTargets() []string { return append(installTargets(), "all") }

func checkTarget(args, targets []string) error {
	if len(args) != 1 || !slices.Contains(targets, args[0]) {
		return errors.New("name one of " + listed(targets))
	}
	return nil
}

// listed joins two or more words as "a, b and c".
func listed(words []string) string {
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

func homeVariables() (names []string) {
	for _, a := range install.Agents() {
		names = append(names, a.Installation.HomeVariable())
	}
	return names
}

func addYesFlag(cmd *cobra.Command) {
	cmd.Flags().BoolP("yes", "y", false, "ask nothing, and take the suggested answers")
}

func addDetailsFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("details", false, "show the diff of every change, and the background")
}

func wantsDetails(cmd *cobra.Command) bool {
	details, _ := cmd.Flags().GetBool("details")
	return details
}

func addGuardFlags(cmd *cobra.Command) {
	cmd.Flags().Bool("guard", false, "judge every tool call, in any permission mode")
	cmd.Flags().Bool("no-guard", false, "turn the guard off")
}

func guardChoice(cmd *cobra.Command) (agent.GuardChoice, error) {
	on, _ := cmd.Flags().GetBool("guard")
	off, _ := cmd.Flags().GetBool("no-guard")
	switch {
	case on && off:
		return agent.GuardAsIs, errors.New("give --guard or --no-guard, not both")
	case on:
		return agent.GuardOn, nil
	case off:
		return agent.GuardOff, nil
	}
	return agent.GuardAsIs, nil
}

func newInstaller(cmd *cobra.Command) (install.Installer, error) {
	dir, err := dataDir(cmd)
	if err != nil {
		return install.Installer{}, err
	}
	program, err := ownPath()
	if err != nil {
		return install.Installer{}, err
	}
	yes, _ := cmd.Flags().GetBool("yes")
	return install.Installer{Program: program, DataDir: dir, Dialog: prompt.New(yes)}, nil
}

func installCommand() *cobra.Command {
	var hub, identity string
	var wait bool
	var guard agent.GuardChoice
	cmd := &cobra.Command{
		Use:   "install " + strings.Join(installTargets(), "|"),
		Short: "Add the hooks to an agent, or run the daemon as a service",
		Long: `Show a change to an agent's settings or the service manager's files, and make it once you agree.
A backup is kept, and everything else stays as it was. So does the guard, without --guard or --no-guard.
` + listed(homeVariables()) + " are honoured.",
		Example: `  approvalbot install claude --guard
  approvalbot install service --connect bot@hub.example.com --identity ~/.ssh/approvalbot`,
		ValidArgs: installTargets(),
		Args: func(cmd *cobra.Command, args []string) (err error) {
			if err := checkTarget(args, installTargets()); err != nil {
				return err
			}
			if guard, err = guardChoice(cmd); err != nil {
				return err
			}
			if guard != agent.GuardAsIs && !slices.Contains(install.GuardableNames(), args[0]) {
				return errors.New(args[0] + " cannot be guarded; --guard and --no-guard are for " + listed(install.GuardableNames()))
			}
			if wait && args[0] != "service" {
				return errors.New("--wait belongs to install service")
			}
			if hub == "" && identity == "" {
				return nil
			}
			if args[0] != "service" || hub == "" {
				return errors.New("--connect HUB belongs to install service, and --identity to --connect")
			}
			return sshname.Check(hub)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			in, err := newInstaller(cmd)
			if err != nil {
				return err
			}
			if args[0] == "service" {
				return installService(cmd.Context(), in, hub, identity, wait)
			}
			return in.Agent(cmd.Context(), args[0], guard)
		},
	}
	addYesFlag(cmd)
	addGuardFlags(cmd)
	cmd.Flags().StringVar(&hub, "connect", "", "have the service run connect to this hub, in place of serve")
	cmd.Flags().StringVar(&identity, "identity", "", "the private key for --connect")
	cmd.Flags().BoolVar(&wait, "wait", false, "exit 1 unless the service starts and its daemon answers")
	return cmd
}

func installService(ctx context.Context, in install.Installer, hub, identity string, wait bool) error {
	subcommand := []string{"connect", hub}
	if hub == "" {
		subcommand = []string{"serve"}
		warnOfUnstoredSettings(in)
	}
	if identity != "" {
		path, err := filepath.Abs(identity)
		if err != nil {
			return err
		}
		subcommand = append(subcommand, "--identity", path)
		identity = path
	}
	started, err := in.Service(ctx, subcommand...)
	if err != nil {
		return err
	}
	if err := markRole(in.DataDir, hub, identity); err != nil {
		in.Say("The data directory cannot be used: %v", err)
	}
	switch {
	case !wait:
		return nil
	case !started:
		return errors.New("the service is not running")
	}
	return in.AwaitService(ctx)
}

// markRole makes advice fit this machine even if its service never starts.
func markRole(dataDir, hub, identity string) error {
	if hub == "" {
		return wire.ForgetHub(dataDir)
	}
	return wire.RememberHub(dataDir, hub, identity)
}

func warnOfUnstoredSettings(in install.Installer) {
	settings, _ := config.Load(in.DataDir, nil)
	_, missed := settings.ForService()
	if settings.Token == nil || len(missed) > 0 {
		in.Say("A service does not see your environment, and needs the token and any other setting in %s. approvalbot setup stores them.", config.FilePath(in.DataDir))
	}
}

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall " + strings.Join(uninstallTargets(), "|"),
		Short: "Undo an install",
		Long: `Show what would be removed, and remove it once you agree. The data directory is left alone.
With all, every agent and the service are asked about in turn, in one line each.`,
		Example: `  approvalbot uninstall codex --yes
  approvalbot uninstall all`,
		ValidArgs: uninstallTargets(),
		Args:      func(_ *cobra.Command, args []string) error { return checkTarget(args, uninstallTargets()) },
		RunE: func(cmd *cobra.Command, args []string) error {
			yes, _ := cmd.Flags().GetBool("yes")
			in := install.Installer{Dialog: prompt.New(yes)}
			if args[0] == "service" {
				return in.RemoveService(cmd.Context())
			}
			dir, err := dataDir(cmd)
			if err != nil {
				return err
			}
			in.DataDir = dir
			if args[0] != "all" {
				return in.RemoveAgent(cmd.Context(), args[0])
			}
			in.Brief = !wantsDetails(cmd)
			return in.RemoveAll(cmd.Context())
		},
	}
	addYesFlag(cmd)
	addDetailsFlag(cmd)
	return cmd
}
