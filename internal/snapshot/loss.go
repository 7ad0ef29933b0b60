package snapshot

import (
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
)

// Why a loss is not known, beside the reasons that the agent's machine gives.
const (
	Unparsed   project.Why = "unparsed"
	PartlySent project.Why = "partly-sent" // the agent left out a part of its call
)

// A Loss is what a request would destroy. The zero Loss is that of one which is not seen to delete anything.
type Loss struct {
	Deletes bool

	Files, Commits int
	Bytes          int64
	Names, Refs    []Text // of the first files, and of what holds the commits

	Unknown []project.Why // why more may be lost than is counted
	AtMost  bool          // less may be lost than is counted

	CopyID    Text
	CopyHours int
	NoCopy    project.Why // empty if there is one
}

// Counts reports whether l counts any file or commit.
func (l Loss) Counts() bool { return l.Files > 0 || l.Commits > 0 }

// IsExact reports whether l counts all that would be lost, and nothing else.
func (l Loss) IsExact() bool { return len(l.Unknown) == 0 && !l.AtMost }

// IsNothing reports whether l is known to be no loss.
func (l Loss) IsNothing() bool { return l.IsExact() && !l.Counts() }

// Doubts returns every reason why the request may do what we did not see.
func (s Snapshot) Doubts() []project.Why {
	doubts := s.Unread()
	if s.Hints.Has(risk.Unparsed) {
		doubts = append(doubts, Unparsed)
	}
	if s.Notes.Has(action.NoTarget | action.NoPaths | action.NoArguments | action.PartlySent) {
		doubts = append(doubts, PartlySent)
	}
	return doubts
}

// loss joins what the agent's machine measured with what it could not have seen.
func (b *builder) loss() Loss {
	doubts := b.s.Doubts()
	destroys := b.s.Hints.Has(risk.Destructive)
	if destroys && b.runsElsewhere {
		doubts = append(doubts, project.Elsewhere)
	}
	measured := b.place.Context.Loss
	if measured == nil {
		if destroys && len(b.commands) == 0 && len(doubts) == 0 {
			doubts = append(doubts, project.Unmeasured)
		}
		if !destroys || len(doubts) == 0 {
			return Loss{}
		}
		measured = &project.Loss{}
	}
	kept, _ := measured.Copy.Get()
	return Loss{
		Deletes:   true,
		Files:     max(0, measured.Files),
		Commits:   max(0, measured.Commits),
		Bytes:     max(0, measured.Bytes),
		Names:     lostNames(measured.Names),
		Refs:      lostNames(measured.Refs),
		Unknown:   boundedReasons(slices.Concat(measured.Unknown, doubts)),
		AtMost:    measured.AtMost,
		CopyID:    NameOf(kept.ID),
		CopyHours: max(0, kept.Hours),
		NoCopy:    measured.Copy.Why(),
	}
}

func lostNames(names []string) (texts []Text) {
	for _, name := range names[:min(len(names), project.MaxLossNames)] {
		texts = append(texts, NameOf(name))
	}
	return texts
}
