package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"approvalbot/internal/client/hub"
)

func relayCommand() *cobra.Command {
	var host, keyFile string
	cmd := &cobra.Command{
		Use:   "relay --host NAME [--key FILE]",
		Short: "The hub's end of connect, which sshd runs",
		Long: `With --key, print the line for authorized_keys that lets that public key ask as NAME, and do
nothing else. Without it, serve one machine on stdin and stdout, as that line has sshd do.`,
		Example:               "  approvalbot relay --host laptop --key laptop.pub >> ~/.ssh/authorized_keys",
		DisableFlagsInUseLine: true,
		Args: func(cmd *cobra.Command, args []string) error {
			return errors.Join(cobra.NoArgs(cmd, args), hub.CheckName(host))
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, err := dataDir(cmd)
			switch {
			case err != nil:
				return err
			case keyFile != "":
				return printKeyLine(dir, host, keyFile)
			case isTerminal(os.Stdin):
				return errors.New("only sshd runs a relay; add --key FILE.pub to print its line for authorized_keys")
			}
			return hub.Relay(dir, host, os.Stdin, os.Stdout)
		},
	}
	cmd.Flags().StringVar(&host, "host", "", "the machine's name on cards")
	cmd.Flags().StringVar(&keyFile, "key", "", "a public key's file; /dev/stdin reads a pasted one")
	return cmd
}

func printKeyLine(dir, host, keyFile string) error {
	f, err := os.Open(keyFile)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	key, err := io.ReadAll(io.LimitReader(f, 16<<10))
	if err != nil {
		return err
	}
	program, err := ownPath()
	if err != nil {
		return err
	}
	line, err := hub.KeyLine(program, dir, host, string(key))
	if err != nil {
		return err
	}
	fmt.Println(line)
	return nil
}
