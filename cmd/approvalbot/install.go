package main

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"approvalbot/internal/admin/install"
	"approvalbot/internal/admin/prompt"
	"approvalbot/internal/client/sshname"
	"approvalbot/internal/config"
)

var installTargets = []string{install.Claude, install.Codex, "service"}

func oneTarget(_ *cobra.Command, args []string) error {
	if len(args) != 1 || !slices.Contains(installTargets, args[0]) {
		return errors.New("name one of claude, codex and service")
	}
	return nil
}

func addYesFlag(cmd *cobra.Command) {
	cmd.Flags().BoolP("yes", "y", false, "ask nothing, and take the suggested answers")
}

func newInstaller(cmd *cobra.Command) (in install.Installer, err error) {
	yes, _ := cmd.Flags().GetBool("yes")
	in.Dialog = prompt.New(yes)
	if in.DataDir, err = dataDir(cmd); err == nil {
		in.Program, err = ownPath()
	}
	return in, err
}

// agentNamed goes on despite a fault in the settings, of which it needs only CODEX_HOME.
func agentNamed(name, dataDir string) (install.Agent, error) {
	s, _ := config.Load(dataDir, nil)
	agents, err := install.Agents(s.CodexHome)
	if err != nil {
		return install.Agent{}, err
	}
	return agents[slices.IndexFunc(agents, func(a install.Agent) bool { return a.Name == name })], nil
}

func installCommand() *cobra.Command {
	var hub, identity string
	cmd := &cobra.Command{
		Use:   "install claude|codex|service",
		Short: "Add the hooks to an agent, or run the daemon as a service",
		Long: `Show a change to an agent's settings or the service manager's files, and make it once you agree.
A backup is kept, and everything else stays as it was. CLAUDE_CONFIG_DIR and CODEX_HOME are honoured.`,
		Example: `  approvalbot install claude
  approvalbot install service --connect bot@hub.example.com --identity ~/.ssh/approvalbot`,
		ValidArgs: installTargets,
		Args: func(cmd *cobra.Command, args []string) error {
			if err := oneTarget(cmd, args); err != nil || hub+identity == "" {
				return err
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
				return installService(cmd, in, hub, identity)
			}
			agent, err := agentNamed(args[0], in.DataDir)
			if err != nil {
				return err
			}
			return in.Hooks(cmd.Context(), agent)
		},
	}
	addYesFlag(cmd)
	cmd.Flags().StringVar(&hub, "connect", "", "have the service run connect to this hub, in place of serve")
	cmd.Flags().StringVar(&identity, "identity", "", "the private key for --connect")
	return cmd
}

func installService(cmd *cobra.Command, in install.Installer, hub, identity string) (err error) {
	subcommand := []string{"connect", hub}
	switch s, _ := config.Load(in.DataDir, nil); {
	case identity != "":
		if identity, err = filepath.Abs(identity); err != nil {
			return err
		}
		subcommand = append(subcommand, "--identity", identity)
	case hub == "":
		subcommand = []string{"serve"}
		unseen := s.Transient()
		if delete(unseen, config.CodexHome); s.Token == nil || len(unseen) > 0 {
			in.Say("A service does not see your environment, and needs the token and any other setting in %s. approvalbot setup stores them.", config.FilePath(in.DataDir))
		}
	}
	_, err = in.Service(cmd.Context(), subcommand...)
	return err
}

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "uninstall claude|codex|service",
		Short:     "Undo an install",
		Long:      "Show what would be removed, and remove it once you agree. The data directory is left alone.",
		Example:   "  approvalbot uninstall codex --yes",
		ValidArgs: installTargets,
		Args:      oneTarget,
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
			agent, err := agentNamed(args[0], dir)
			if err != nil {
				return err
			}
			return in.RemoveHooks(cmd.Context(), agent)
		},
	}
	addYesFlag(cmd)
	return cmd
}
