package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"approvalbot/internal/client/proxy"
	"approvalbot/internal/providers"
)

func acpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "acp -- ARGV...",
		Short: "Run an ACP agent, and answer its prompts in the editor or in Telegram",
		Long: `Run an agent that speaks the Agent Client Protocol. Give this command to your editor in place
of the agent's own. Each permission prompt then shows in the editor and in Telegram, and the
first answer wins. With no daemon it is a plain pipe. It exits with the agent's status.`,
		Example: `  approvalbot acp -- gemini --acp
  approvalbot acp -- qwen --acp --approval-mode default`,
		DisableFlagsInUseLine: true,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || args[0] == "" {
				return errors.New("name the agent's command, as in: approvalbot acp -- gemini --acp")
			}
			return nil
		},
		RunE: runProxy,
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func runProxy(cmd *cobra.Command, args []string) error {
	dir, err := clientDataDir(dataDirFlag(cmd))
	if err != nil { // the agent must still work
		leftToEditor(err)
		dir = ""
	}
	a, _ := providers.Named(cmd.Name())
	status, err := proxy.Run(proxy.Command{
		Args:    args,
		Proxy:   a.Proxy,
		DataDir: dir,
		Warn:    leftToEditor,
		Stdin:   os.Stdin,
		Stdout:  os.Stdout,
		Stderr:  os.Stderr,
	})
	switch {
	case errors.Is(err, exec.ErrNotFound), errors.Is(err, fs.ErrNotExist):
		return exitError{status: notFoundStatus, err: fmt.Errorf("%w; an editor may have another PATH, so give the agent's full path", err)}
	case err != nil:
		return exitError{status: notRunStatus, err: err}
	}
	return exitError{status: status}
}

func leftToEditor(why error) { fmt.Fprintln(os.Stderr, "approvalbot: left to the editor:", why) }
