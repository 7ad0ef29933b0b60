package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"approvalbot/internal/action"
	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/client/loss"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/providers/argv"
	"approvalbot/internal/render"
	"approvalbot/internal/snapshot"
	"approvalbot/internal/wire"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [--json] COMMAND",
		Short: "Say what a shell command risks and loses, and what the guard does with it",
		Long: `Judge one shell command in the current directory, as its card would. Nothing is run or written,
and it needs no daemon, token or settings. Quote the command, or pass - to read it from stdin.
Several arguments after -- are taken as a program and its arguments.`,
		Example: `  approvalbot explain 'git reset --hard && git clean -fd'
  approvalbot explain --json -- rm -rf notes`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name a command, as in: approvalbot explain 'rm -rf notes'")
			}
			return nil
		},
		RunE: explain,
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; quote the command, or put -- before it", err)
	})
	addJSONFlag(cmd)
	return cmd
}

func explain(cmd *cobra.Command, args []string) error {
	command, err := commandText(args)
	if err != nil {
		return err
	}
	directory, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("the current directory cannot be found: %w", err)
	}
	dir, _ := dataDir(cmd) // where there is none, there are no rules of the user's either
	judged := judge(command, directory, copies.Keeper{DataDir: dir})
	if wantsJSON(cmd) {
		return printJSON(judged.report())
	}
	_, err = fmt.Println(render.Explanation(judged.snapshot, judged.ruling, judged.loss.Names()))
	return err
}

// commandText returns the shell text that args stand for.
func commandText(args []string) (string, error) {
	if len(args) > 1 {
		return argv.Text(args), nil
	}
	if args[0] != "-" {
		return args[0], nil
	}
	text, oversized, err := wire.ReadPayload(os.Stdin)
	if oversized {
		return "", wire.ErrOversized
	}
	return strings.ReplaceAll(bom.Trim(string(text)), "\r\n", "\n"), err
}

// A judgement is all that is known of one command.
type judgement struct {
	snapshot snapshot.Snapshot
	loss     loss.Loss
	ruling   ruling.Ruling
}

// judge takes a command the way that an agent's request goes.
func judge(command, directory string, keeper copies.Keeper) judgement {
	asked := action.New(action.Source{Provider: action.Exec}, action.Bash, directory)
	asked.ToolName = "Bash"
	asked.Command("", command)
	found := survey.Look(asked.Subject())
	s, err := snapshot.Of(asked, found.Report().Context(), snapshot.Show{})
	if err != nil { // it nests too deeply to be read
		s = snapshot.Snapshot{Hints: risk.Unparsed}
	}
	return judgement{snapshot: s, loss: found.Loss, ruling: guard.WeighFound(asked, found, keeper).Ruling}
}

// An explainReport is what explain --json prints. Scripts rely on its keys.
type explainReport struct {
	Risk  []string       `json:"risk"`
	Loss  lossReport     `json:"loss"`
	Guard ruling.Verdict `json:"guard"`
	Why   string         `json:"why"`
}

type lossReport struct {
	Known   bool     `json:"known"`
	Files   []string `json:"files"`
	Commits int      `json:"commits"`
}

func (j judgement) report() explainReport {
	files := j.loss.Names()
	for i, name := range files {
		files[i] = strings.ToValidUTF8(name, "\uFFFD")
	}
	known := j.snapshot.Loss.IsExact() && len(j.snapshot.Doubts()) == 0
	return explainReport{
		Risk:  j.snapshot.Hints.Shown().Labels(),
		Loss:  lossReport{Known: known, Files: files, Commits: len(j.loss.Commits())},
		Guard: j.ruling.Verdict,
		Why:   j.ruling.Why(),
	}
}
