package gate

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"approvalbot/internal/action"
	"approvalbot/internal/providers/argv"
)

// These limits keep what the caller adds small enough to be shown whole.
const (
	maxReason    = 500 // characters
	maxVariables = 16
	maxValue     = 1024 // bytes
)

func (c Command) validateCaller() error {
	switch {
	case utf8.RuneCountInString(c.Reason) > maxReason:
		return fmt.Errorf("--reason is longer than %d characters; shorten it", maxReason)
	case len(c.Variables) > maxVariables:
		return fmt.Errorf("--env is given more than %d times; name only the variables that matter", maxVariables)
	case len(c.Variables) > 0 && c.SSH != "":
		return errors.New("--env shows a variable of this machine, which ssh does not pass on; write it into the command: -- env NAME=VALUE PROGRAM")
	}
	for _, name := range c.Variables {
		if err := validateVariable(name); err != nil {
			return err
		}
	}
	return nil
}

// validateVariable quotes no bad name, since NAME=VALUE may hold a secret.
func validateVariable(name string) error {
	if !isVariableName(name) {
		return errors.New("--env takes one variable's name, without $ or a value; set it first, as in: STAGE=prod approvalbot exec --env STAGE -- PROGRAM")
	}
	if len(os.Getenv(name)) > maxValue {
		return fmt.Errorf("the value of %s is longer than %d bytes, which is the most that a card shows; leave out --env %s", name, maxValue, name)
	}
	return nil
}

func isVariableName(name string) bool {
	const digits = "0123456789"
	const allowed = "_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz" + digits
	return name != "" && strings.Trim(name, allowed) == "" && !strings.Contains(digits, name[:1])
}

// describeCaller adds what the card says about this run, besides its command.
func (c Command) describeCaller(r *argv.Request) {
	r.Reason = strings.ToValidUTF8(strings.TrimSpace(c.Reason), "\uFFFD")
	if behindSudo := os.Getenv("SUDO_USER"); behindSudo != userName() {
		r.SudoUser = strings.ToValidUTF8(behindSudo, "\uFFFD")
	}
	for i, name := range c.Variables {
		value, set := os.LookupEnv(name)
		if !slices.Contains(c.Variables[:i], name) {
			r.Variables = append(r.Variables, action.Variable{Name: name, Value: []byte(value), Set: set})
		}
	}
}

// checkVariables fails if the environment is not the one that was shown.
func checkVariables(shown []action.Variable) error {
	for _, variable := range shown {
		value, set := os.LookupEnv(variable.Name)
		if value != string(variable.Value) || set != variable.Set {
			return fmt.Errorf("%w: %s changed while the request was open; run the command again", ErrNotApproved, variable.Name)
		}
	}
	return nil
}
