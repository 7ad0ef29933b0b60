package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"approvalbot/internal/admin/prompt"
	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/config"
	"approvalbot/internal/inspect/project"
)

func restoreCommand() *cobra.Command {
	var yes, last, forget bool
	cmd := &cobra.Command{
		Use:   "restore [--yes] [ID | --last | --forget ID]",
		Short: "List the copies of what commands destroyed, or put one back",
		Long: `List the copies that are kept on this machine, or put one back.
It shows what it will write and asks first. What it would overwrite is copied in turn.`,
		Example: `  approvalbot restore
  approvalbot restore --last
  approvalbot restore --yes 7h3k
  approvalbot restore --forget 7h3k`,
		DisableFlagsInUseLine: true,
		Args: func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) > 1 || last && (len(args) > 0 || forget):
				return errors.New("name one copy, by its id or with --last; --forget takes an id")
			case len(args) == 0 && !last && (yes || forget):
				return errors.New("name a copy; approvalbot restore lists them")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := dataDir(cmd)
			if err != nil {
				return err
			}
			ctx := cmd.Context()
			if last {
				return restoreLast(ctx, dir, yes)
			}
			if len(args) == 0 {
				return listCopies(ctx, dir)
			}
			id := strings.ToLower(strings.TrimSpace(args[0]))
			if !forget {
				return restore(ctx, dir, id, yes)
			}
			if err := copies.Forget(ctx, dir, id); err != nil {
				return err
			}
			fmt.Printf("Copy %s is deleted.\n", copies.Name(id))
			return nil
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "restore without asking")
	cmd.Flags().BoolVar(&last, "last", false, "take this project's newest copy, leaving out calls that were denied")
	cmd.Flags().BoolVar(&forget, "forget", false, "delete the copy")
	return cmd
}

const copyTime = "2006-01-02 15:04"

func listCopies(ctx context.Context, dir string) error {
	if period, err := config.KeepCopiesFor(dir, nil); err != nil {
		complain(err)
	} else if period == 0 {
		fmt.Println("KEEP_COPIES is off, so no new copies are made.")
	}
	kept, err := copies.List(ctx, dir)
	if len(kept) == 0 {
		if err == nil {
			fmt.Println("No copies are kept on this machine.")
		}
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "ID\tMADE\tKEPT UNTIL\tPROJECT\tHOLDS") // Flush reports a failed write
	for _, c := range kept {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", c.ID, c.Made.Local().Format(copyTime), c.Until.Local().Format(copyTime), c.Root, describeCopy(c))
	}
	return errors.Join(err, table.Flush())
}

func describeCopy(c copies.Copy) string {
	const maxNames = 3
	var names []string
	for _, file := range c.Files {
		name := copies.Name(strings.TrimPrefix(string(file.Path), string(c.Root)+"/")).String()
		if file.Index != "" {
			name += " (staged)"
		}
		names = append(names, name)
	}
	for _, history := range c.Histories {
		for _, ref := range history.Refs {
			names = append(names, copies.Name(strings.TrimPrefix(string(ref.Name), "refs/heads/")).String()+" (commits)")
		}
	}
	text := strings.Join(names[:min(len(names), maxNames)], ", ")
	if len(names) > maxNames {
		text += fmt.Sprintf(" and %d more", len(names)-maxNames)
	}
	switch {
	case c.Denied:
		text += "; the call was denied"
	case c.Undo:
		text += "; overwritten by a restore"
	}
	return text
}

func restoreLast(ctx context.Context, dir string, yes bool) error {
	kept, err := copies.List(ctx, dir)
	if err != nil { // the newest may be the one that cannot be read
		return err
	}
	directory, err := os.Getwd()
	if err != nil {
		return errors.New("the current directory is gone; leave it, and name the copy by the id that approvalbot restore lists")
	}
	here, known := survey.Gather(project.Subject{Directory: directory}).Context().Get()
	for _, c := range kept {
		if known && !c.Denied && !c.Undo && isOfProject(c, here) {
			return restore(ctx, dir, c.ID, yes)
		}
	}
	return errors.New("this project has no copy from a call that was not denied; approvalbot restore lists all copies")
}

// isOfProject goes by the directory where no repository marks a project's root, as after its deletion.
func isOfProject(c copies.Copy, here project.Context) bool {
	root := string(c.Root)
	if root == here.Root || root == "" {
		return root == here.Root
	}
	_, err := os.Lstat(here.Root + "/.git")
	inOtherRepository := err == nil && project.Within(here.Root, root)
	return project.Within(here.Directory, root) && !inOtherRepository
}

func restore(ctx context.Context, dir, id string, yes bool) error {
	plan, err := copies.Prepare(ctx, dir, id)
	if err != nil {
		return err
	}
	fmt.Printf("Copy %s, made %s\n", id, plan.Copy.Made.Local().Format(copyTime))
	for _, step := range plan.Steps {
		fmt.Println(" ", step)
	}
	var incomplete error
	for _, why := range plan.Blocked {
		fmt.Printf("  %-9s %v\n", "skip", why)
		incomplete = errors.New("what is marked skip was not restored; its line says why")
	}
	if len(plan.Steps) == 0 {
		if incomplete == nil {
			fmt.Println("All that it holds is in place already.")
		}
		return incomplete
	}
	if !yes {
		if !isTerminal(os.Stdin) {
			return errors.New("nothing was changed, since there is no terminal to ask at; pass --yes to restore this")
		}
		agreed, err := prompt.New(false).Confirm(ctx, "Restore this?", false)
		if err != nil {
			return err
		}
		if !agreed {
			return errors.New("nothing was changed")
		}
	}
	undo, err := plan.Apply(ctx, dir)
	if undo != "" {
		fmt.Printf("What was overwritten is kept: approvalbot restore %s\n", undo)
	}
	if err == nil && incomplete == nil {
		fmt.Println("Restored.")
	}
	return errors.Join(err, incomplete)
}
