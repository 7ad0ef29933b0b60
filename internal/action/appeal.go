package action

// An AppealStage is where a call stands that the agent's auto mode has refused.
type AppealStage int

// The stages.
const (
	NoAppeal AppealStage = iota
	Appealed             // it has just been refused, and people are asked to overrule that
	Retried              // the model tries it again, and only their yes can allow it
)
