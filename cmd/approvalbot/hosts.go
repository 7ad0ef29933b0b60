package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"approvalbot/internal/daemon"
	"approvalbot/internal/wire"
)

func hostsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "hosts",
		Short:   "List the machines that are joined to this hub",
		Example: "  approvalbot hosts\n  approvalbot hosts --json | jq -r '.hosts[].name'",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			machines, err := commandHosts(cmd, wire.ListHosts, "")
			if err != nil {
				return err
			}
			return printVerdict(cmd, machines, true)
		},
	}
	addJSONFlag(cmd)
	cmd.AddCommand(dropCommand(), admitCommand())
	return cmd
}

func dropCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "drop NAME",
		Short:   "End a machine's link and cards, and turn it away until it is admitted",
		Example: "  approvalbot hosts drop laptop",
		Args:    oneMachine,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := args[0]
			if _, err := commandHosts(cmd, wire.DropHost, name); err != nil {
				return err
			}
			fmt.Printf("Dropped %s: its link and cards have ended, and it is turned away until: approvalbot hosts admit %[1]s\n", name)
			fmt.Printf("To remove it for good, also delete the line that ends in approvalbot-%s from ~/.ssh/authorized_keys.\n", name)
			return nil
		},
	}
}

func admitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "admit NAME",
		Short:   "Let a dropped machine join again",
		Example: "  approvalbot hosts admit laptop",
		Args:    oneMachine,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := args[0]
			if _, err := commandHosts(cmd, wire.AdmitHost, name); err != nil {
				return err
			}
			fmt.Printf("Admitted %s. If connect is running there, it joins again by itself.\n", name)
			return nil
		},
	}
}

func oneMachine(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("name one machine, as approvalbot hosts lists it")
	}
	return nil
}

func commandHosts(cmd *cobra.Command, kind wire.Kind, name string) (daemon.Machines, error) {
	dir, err := dataDir(cmd)
	if err != nil {
		return daemon.Machines{}, err
	}
	return daemon.CommandHosts(cmd.Context(), dir, kind, name)
}
