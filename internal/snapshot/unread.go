package snapshot

import (
	"path"
	"slices"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/shell"
	"approvalbot/internal/inspect/sshname"
	"approvalbot/internal/inspect/tasks"
)

// maxNames bounds the folders, and the hosts, that routes are matched against. More stand for any.
const maxNames = 512

// Unread returns every reason why a part of the request was not read.
func (s Snapshot) Unread() []project.Why {
	reasons := slices.Clone(s.Behind.Unread)
	for _, task := range s.Behind.Tasks {
		reasons = append(reasons, task.Unread...)
	}
	for _, script := range s.Behind.Scripts {
		reasons = append(reasons, script.Unread...)
	}
	return reasons
}

// IsUnread reports whether the request may do more than its hints say.
func (s Snapshot) IsUnread() bool { return len(s.Unread()) > 0 }

// unread records reasons that belong to no task or script.
func (b *builder) unread(reasons ...project.Why) {
	for _, why := range boundedReasons(reasons) {
		if !slices.Contains(b.s.Behind.Unread, why) {
			b.s.Behind.Unread = append(b.s.Behind.Unread, why)
		}
	}
}

// unreadCode records that a task or a script was not even looked for.
func (b *builder) unreadCode(why project.Why) {
	b.unread(why)
	b.mayReachAnyHost(why)
}

// mayReachAnyHost notes why code was not read. Code that we failed to read could have named any host.
func (b *builder) mayReachAnyHost(reasons ...project.Why) {
	if slices.ContainsFunc(reasons, project.Why.IsFailure) {
		b.s.Targets = append(b.s.Targets, risk.Anything)
	}
}

func boundedReasons(reasons []project.Why) (bounded []project.Why) {
	const most, longest = 32, 32
	for _, why := range reasons[:min(len(reasons), most)] {
		bounded = append(bounded, why[:min(len(why), longest)])
	}
	return bounded
}

// runsFile reports whether a command runs a task or a shell script.
func runsFile(c *shell.Command) bool {
	_, asksForTask := tasks.Asks(c)
	_, hasScript := c.ShellScript()
	return asksForTask || hasScript || c.MayBeScript()
}

// settleNames completes the folders and the hosts that routes match.
func (b *builder) settleNames() {
	folders := append(b.s.Folders, b.action.Directory)
	if real := b.place.Context.Directory; real != "" {
		folders = append(folders, real)
	}
	if b.action.Misplaced || slices.ContainsFunc(b.s.Unread(), project.Why.IsFailure) {
		folders = append(folders, risk.Anything)
	}
	for i, folder := range folders {
		if !path.IsAbs(folder) {
			folders[i] = risk.Anything
		}
	}
	b.s.Folders = distinct(folders)
	if b.action.SSH != "" {
		b.s.Targets = append(b.s.Targets, sshname.Host(b.action.SSH))
	}
	b.s.Targets = distinct(b.s.Targets)
}

func distinct(names []string) []string {
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) > maxNames || slices.Contains(names, risk.Anything) {
		return []string{risk.Anything}
	}
	return slices.Clone(names)
}
