package guard

import (
	"slices"
	"sync"
	"time"

	"approvalbot/internal/approval/decide"
	"approvalbot/internal/client/loss"
	"approvalbot/internal/client/survey"
	"approvalbot/internal/config/rules"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/inspect/shell"
)

// examTime is how long the parts and paths of one call are judged.
const examTime = 2 * time.Second

// An exam gathers the facts of one call.
type exam struct {
	subject project.Subject
	trace   survey.Trace
	dataDir string
	rules   *rules.Set
	writes  func() []loss.Write
	giveUp  time.Time

	call        decide.Call
	excused     map[*shell.Command]bool // by a pass rule
	passesWhole bool                    // a pass rule names its tool
}

func newExam(subject project.Subject, trace survey.Trace, dataDir string) *exam {
	e := &exam{subject: subject, trace: trace, dataDir: dataDir, excused: map[*shell.Command]bool{}}
	e.giveUp = time.Now().Add(examTime)
	e.trace.Parts = slices.Clone(trace.Parts)
	e.writes = sync.OnceValue(func() []loss.Write {
		writes, why := e.trace.Writes()
		e.holdIf(why != "", ruling.Unread)
		return writes
	})
	return e
}

func (e *exam) holdIf(condition bool, cause ruling.Cause) {
	if condition && !slices.Contains(e.call.Causes, cause) {
		e.call.Causes = append(e.call.Causes, cause)
	}
}

// isLate reports whether the time is up, and then holds the call, since the rest goes unjudged.
func (e *exam) isLate() bool {
	late := time.Now().After(e.giveUp)
	e.holdIf(late, ruling.Unread)
	return late
}

// argumentsOf returns a command's words as its program gets them. One that is not known keeps its holes.
func argumentsOf(script *shell.Script, words []shell.Word) (args []string) {
	for _, word := range words {
		fields, known := script.Fields(word)
		if !known || slices.ContainsFunc(fields, func(f shell.Field) bool { return f.Fresh }) {
			fields = []shell.Field{{Text: word.S}}
		}
		for _, field := range fields {
			args = append(args, field.Text)
		}
	}
	return args
}
