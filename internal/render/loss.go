package render

import (
	"fmt"
	"slices"
	"strings"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/snapshot"
)

// Room for the names of lost files and of lost branches, in UTF-16 units. The first name is always shown.
const (
	maxLostNames = 400
	maxLostRefs  = 80
)

// loses returns the words of the Loses line.
func loses(l snapshot.Loss) string {
	switch {
	case l.IsNothing():
		return "nothing"
	case !l.Counts():
		return notKnown(l.Unknown)
	case l.IsExact():
		return counted(l)
	case !l.AtMost:
		return "at least " + counted(l) + "; the rest is " + notKnown(l.Unknown)
	case len(l.Unknown) == 0:
		return "not known; at most " + counted(l)
	}
	return notKnown(l.Unknown) + "; it may include " + counted(l)
}

func counted(l snapshot.Loss) string {
	var parts []string
	switch {
	case l.Files == 1:
		parts = append(parts, "1 file that exists nowhere else ("+size(l.Bytes)+")")
	case l.Files > 1:
		parts = append(parts, fmt.Sprintf("%d files that exist nowhere else (%s)", l.Files, size(l.Bytes)))
	}
	if l.Commits > 0 {
		commits := snapshot.Count(l.Commits, "commit")
		if len(l.Refs) > 0 {
			commits += " of " + listed(l.Refs, len(l.Refs), maxLostRefs)
		}
		parts = append(parts, commits)
	}
	return strings.Join(parts, ", and ")
}

func size(bytes int64) string {
	if bytes < 1000 {
		return snapshot.Count(int(bytes), "byte")
	}
	amount := float64(bytes) / 1000
	prefixes := "KMGTPE"
	for amount >= 999.5 {
		amount /= 1000
		prefixes = prefixes[1:]
	}
	if amount < 9.95 {
		return fmt.Sprintf("%.1f %cB", amount, prefixes[0])
	}
	return fmt.Sprintf("%.0f %cB", amount, prefixes[0])
}

// listed writes the names that fit in room, and counts the rest of total.
func listed(names []snapshot.Text, total, room int) string {
	list := inMark(names[0])
	shown := 1
	for _, name := range names[1:] {
		longer := list + ", " + inMark(name)
		if units(longer) > room {
			break
		}
		list = longer
		shown++
	}
	if total > shown {
		list += fmt.Sprintf(" and %d more", total-shown)
	}
	return list
}

func notKnown(reasons []project.Why) string {
	const most = 2
	var words []string
	for _, why := range reasons {
		if reason := doubtWords(why); len(words) < most && !slices.Contains(words, reason) {
			words = append(words, reason)
		}
	}
	if len(words) == 0 {
		return "not known"
	}
	return "not known (" + strings.Join(words, "; ") + ")"
}

// doubtWords says why a loss is not known.
func doubtWords(why project.Why) string {
	switch why {
	case project.Unmeasured:
		return "what it deletes cannot be measured"
	case project.Computed, project.Variables:
		return "a name or a command is computed"
	case project.Undetermined:
		return "cannot tell what is meant"
	case project.Changeable:
		return "an earlier part may change what it meets"
	case project.Elsewhere:
		return "it acts in another place"
	case project.TooSlow:
		return "measuring took too long"
	case project.TooLarge, project.TooMany:
		return "there is too much to measure"
	case project.Unreadable:
		return "something could not be read"
	case project.NotGathered:
		return "the agent's machine did not say"
	case snapshot.Unparsed:
		return "a part does not parse"
	case snapshot.PartlySent:
		return "the agent sent only a part of the call"
	}
	return "a part was not read"
}

// lostAndKept returns the names of the lost files, and whether there is a copy.
func lostAndKept(l snapshot.Loss) string {
	switch {
	case l.IsNothing():
		return ""
	case len(l.Names) == 0:
		return mark(copyWords(l))
	}
	return mark(lostTitle(l)) + "\n" + listed(l.Names, l.Files, maxLostNames) + "\n" + mark(copyWords(l))
}

func lostTitle(l snapshot.Loss) string {
	if l.AtMost {
		return "may be lost"
	}
	return "would be lost"
}

func copyWords(l snapshot.Loss) string {
	if !l.Counts() {
		return "no copy: what would be lost is not known"
	}
	switch l.NoCopy {
	case "":
		return keptWords(l)
	case project.CopiesOff:
		return "no copy: KEEP_COPIES is off"
	case project.StoreFull:
		return "no copy: the store of copies is full"
	case project.Unwritten:
		return "no copy: it could not be written"
	case project.Shredded:
		return "no copy: the command is meant to leave no trace"
	case project.TooLarge, project.TooMany:
		return "no copy: it would be too large"
	case project.TooSlow:
		return "no copy: making it took too long"
	case project.Unreadable:
		return "no copy: something could not be read"
	}
	return "no copy was made"
}

func keptWords(l snapshot.Loss) string {
	what := "a copy"
	if len(l.Unknown) > 0 {
		what = "a copy of only what is counted"
	}
	life := snapshot.Count(l.CopyHours, "hour")
	if l.CopyHours >= 24 && l.CopyHours%24 == 0 {
		life = snapshot.Count(l.CopyHours/24, "day")
	}
	return what + " is kept for " + life + ": approvalbot restore " + inMark(l.CopyID)
}
