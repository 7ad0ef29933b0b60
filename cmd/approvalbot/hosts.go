package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"approvalbot/internal/daemon"
	"approvalbot/internal/wire"
)

const (
	droppedText = "Dropped %[1]s: its link and cards have ended, and it is turned away until: approvalbot hosts admit %[1]s\n" +
		"To remove it for good, also delete the line that ends in approvalbot-%[1]s from ~/.ssh/authorized_keys.\n"
	admittedText = "Admitted %s. If connect is running there, it joins again by itself.\n"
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
	cmd.AddCommand(
		machineCommand("drop", wire.DropHost, "End a machine's link and cards, and turn it away until it is admitted", droppedText),
		machineCommand("admit", wire.AdmitHost, "Let a dropped machine join again", admittedText),
	)
	return cmd
}

// machineCommand returns a command that changes one machine's standing, and then prints done with its name.
func machineCommand(verb string, kind wire.Kind, short, done string) *cobra.Command {
	return &cobra.Command{
		Use:     verb + " NAME",
		Short:   short,
		Example: "  approvalbot hosts " + verb + " laptop",
		Args:    oneMachine,
		RunE: func(cmd *cobra.Command, args []string) error {
			if _, err := commandHosts(cmd, kind, args[0]); err != nil {
				return err
			}
			fmt.Printf(done, args[0])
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
