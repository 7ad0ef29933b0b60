// Package gate runs a command once an operator has approved it. Run takes an
// ApprovedCommand and no string, and only Ask can make one.
package gate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/user"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sys/unix"

	"approvalbot/internal/action"
	"approvalbot/internal/client/copies"
	"approvalbot/internal/client/guard"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/inspect/shellquote"
	"approvalbot/internal/inspect/sshname"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/argv"
	"approvalbot/internal/wire"
)

// ErrNotApproved means that nothing was run, for want of a yes to this very command.
var ErrNotApproved = errors.New("not approved")

// A Command is what a caller would like to run.
type Command struct {
	Args  []string
	SSH   string // the host to run it on, if not this one
	Stdin bool   // pass stdin on, in place of /dev/null

	Reason    string        // the caller's own words for the card
	Variables []string      // the names of those that the card shows
	Timeout   time.Duration // if not zero, it shortens the daemon's

	Editable bool // an operator may put another command in its place
	isEdit   bool

	// OnWaiting, if set, is called when the request opens.
	OnWaiting func(code string)
}

// An ApprovedCommand can be run once. Its zero value and its copies run nothing.
type ApprovedCommand struct {
	self *ApprovedCommand
	used *atomic.Bool
	// A closure, so that no formatter can print the command.
	prepare func() (program string, args []string, err error)
}

// Validate checks what can be checked without the file system.
func (c Command) Validate() error {
	switch {
	case len(c.Args) == 0 || c.Args[0] == "":
		return errors.New("name the command to run after --")
	case c.SSH == "":
		return c.validateCaller()
	case c.Args[0][0] == '-':
		return errors.New("the remote program looks like an option; give its path")
	}
	return cmp.Or(sshname.Check(c.SSH), c.validateCaller())
}

// Ask shows c to the operators, through the daemon of dataDir, and waits for their answer.
func Ask(ctx context.Context, dataDir string, c Command) (*ApprovedCommand, error) {
	args := slices.Clone(c.Args)
	c.Args = args
	if err := c.Validate(); err != nil {
		return nil, err
	}
	if c.SSH != "" {
		args = overSSH(c.SSH, args)
	}
	pinned, err := pinPrograms(args, c.SSH == "")
	if err != nil {
		return nil, err
	}
	request := c.Request(pinned.directory.Real, pinned.program.Real)
	payload, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	if err := pinned.addScripts(survey.Gather(agent.SubjectOf(argv.Read, payload))); err != nil {
		return nil, err
	}
	checkPins := func() error { return cmp.Or(pinned.check(), checkVariables(request.Variables)) }

	call := wire.Call{DataDir: dataDir, Hello: wire.Hello{Kind: wire.Exec, Editable: c.Editable, IsEdit: c.isEdit}, Payload: payload, OnWaiting: c.OnWaiting, Check: checkPins}
	keeper := copies.Keeper{DataDir: dataDir, Warn: copies.WarnOnStderr}
	guard.Surveyor(keeper).Follow(&call, argv.Read)
	if c.Timeout > 0 {
		call.Deadline = time.Now().Add(c.Timeout)
	}
	if c.isEdit {
		call.Hello.Ruling = denial(payload, keeper)
	}
	answer, err := call.Do(ctx)
	if answer.Edit != "" && c.Editable {
		call.OnDenied()
		return Ask(ctx, dataDir, c.editedTo(answer.Edit, call.Deadline))
	}
	if err := checkAnswer(answer, err, payload, request.Nonce); err != nil {
		call.OnDenied() // however it ended, the command does not run
		return nil, err
	}
	approved := &ApprovedCommand{used: new(atomic.Bool), prepare: func() (string, []string, error) {
		err := checkPins() // the last moment at which a change can be seen
		if err == nil && !c.Stdin {
			err = closeInput()
		}
		return pinned.program.found, args, err
	}}
	approved.self = approved
	return approved, nil
}

// Run replaces this process with the command, so that signals, output and the
// exit status are the command's own. It returns only if nothing was started.
func Run(c *ApprovedCommand) error {
	if c == nil || c.self != c {
		return ErrNotApproved
	}
	if alreadyUsed := c.used.Swap(true); alreadyUsed {
		return ErrNotApproved
	}
	program, args, err := c.prepare()
	if err != nil {
		return err
	}
	err = syscall.Exec(program, args, os.Environ())
	return fmt.Errorf("the program could not be started: %w", err)
}

// Request returns what is asked for c, given its real directory and program.
func (c Command) Request(directory, program string) argv.Request {
	r := argv.Request{Nonce: rand.Text(), Args: asBytes(c.Args), Directory: []byte(directory), User: userName(), SSH: c.SSH, Stdin: c.Stdin}
	if c.SSH == "" {
		r.Program = []byte(program)
	}
	c.describeCaller(&r)
	return r
}

func checkAnswer(answer wire.Answer, err error, payload []byte, nonce string) error {
	if errors.Is(err, wire.ErrNoDaemon) || errors.Is(err, ErrNotApproved) {
		return err
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNotApproved, err)
	}
	var reply argv.Reply
	err = json.Unmarshal(answer.Reply, &reply)
	approvesThis := reply.Nonce == nonce && bytes.Equal(reply.Digest, action.Digest(payload))
	if err != nil || !approvesThis {
		return fmt.Errorf("%w: %s", ErrNotApproved, cmp.Or(answer.Note, reply.Why, "the answer is not for this command"))
	}
	return nil
}

// overSSH quotes every argument, because the remote shell reads them as one line.
func overSSH(host string, args []string) []string {
	return []string{"ssh", "-T", "--", host, "exec " + shellquote.Portable(args...)}
}

func closeInput() error {
	null, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	return errors.Join(unix.Dup2(int(null.Fd()), 0), null.Close())
}

func asBytes(args []string) (raw [][]byte) {
	for _, arg := range args {
		raw = append(raw, []byte(arg))
	}
	return raw
}

func userName() string {
	uid := fmt.Sprint(os.Geteuid())
	if u, err := user.LookupId(uid); err == nil {
		return strings.ToValidUTF8(u.Username, "?")
	}
	return "uid " + uid
}
