package hookfile

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"approvalbot/internal/config"
	"approvalbot/internal/providers/agent"
)

// sample is the file of an agent that no machine has.
func sample(t *testing.T) File {
	t.Setenv("PATH", t.TempDir())
	return File{Agent: "sample", Path: "hooks.json", Events: []string{"Stop", "End"}, Newer: []string{"End"}, Since: Version{1, 10, 0}}
}

func TestEventsFollowTheVersion(t *testing.T) {
	for _, c := range []struct {
		said       string
		registered Entries
		want       string
	}{
		{said: "sample 1.10.0 (build)", want: "PermissionRequest Stop End"},
		{said: "1.9.99", want: "PermissionRequest Stop"},
		{said: "1.9.99", registered: Entries{"End": {}}, want: "PermissionRequest Stop"},
		{said: "", want: "PermissionRequest Stop"},
		{said: "", registered: Entries{"End": {}}, want: "PermissionRequest Stop End"},
	} {
		if got := strings.Join(sample(t).eventsOf(c.said, c.registered), " "); got != c.want {
			t.Errorf("%q with %v: got %s, want %s", c.said, c.registered, got, c.want)
		}
	}
}

func TestAddingAndRemovingKeepsEveryOtherByte(t *testing.T) {
	f := sample(t)
	wanted := f.entriesFor(f.allEvents(), Commands{Plain: "approvalbot hook sample"}, false)
	for _, text := range []string{
		"{}\n",
		`{"a":1}`,
		"\uFEFF{\r\n\t\"a\": [1,  2]\r\n}\r\n",
		`{"hooks":{"Stop":[{"hooks":[{"command":"other hook sample"}]}]}}`,
	} {
		added, err := f.edit([]byte(text), wanted)
		if err != nil {
			t.Fatal(err)
		}
		again, _ := f.edit(added.text, wanted)
		if string(again.text) != string(added.text) || len(again.found) != len(wanted) {
			t.Errorf("a second time: got %q with %d entries, want %q", again.text, len(again.found), added.text)
		}
		removed, _ := f.edit(added.text, nil)
		if string(removed.text) != text {
			t.Errorf("got %q, want %q", removed.text, text)
		}
	}
}

func TestRemovalReportsAShift(t *testing.T) {
	expand := strings.NewReplacer("OURS", `{"command":"approvalbot hook sample"}`, "THEIRS", `{"command":"other"}`)
	for groups, want := range map[string]bool{
		`{"hooks":[OURS,THEIRS]}`:                    true,
		`{"hooks":[THEIRS,OURS]}`:                    false,
		`{"hooks":[OURS]},{"hooks":[THEIRS]}`:        true,
		`{"hooks":[THEIRS,OURS]},{"hooks":[THEIRS]}`: false,
	} {
		got, err := sample(t).edit(fmt.Appendf(nil, `{"hooks":{"Stop":[%s]}}`, expand.Replace(groups)), nil)
		if err != nil || got.shifted != want {
			t.Errorf("%s: got %v, %v, want %v", groups, got.shifted, err, want)
		}
	}
}

func TestABadFileIsRefusedWithItsLine(t *testing.T) {
	f := sample(t)
	for text, want := range map[string]string{
		"{\n\"a\":1,}":          "line 2: not valid JSON",
		"[]":                    "line 1: expected an object",
		`{"hooks":[]}`:          `"hooks" must start with {`,
		`{"hooks":{"Stop":{}}}`: `"Stop" must start with [`,
	} {
		_, err := f.edit([]byte(text), f.entriesFor(f.allEvents(), Commands{Plain: "approvalbot hook sample"}, false))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestExamine(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	exam := agent.Exam{Machine: agent.Machine{Program: self, Settings: config.Settings{DataDir: "/data"}}, TimeoutSecs: 3600, Absent: agent.Warn}
	t.Setenv("BOT_DATA_DIR", "/data")
	good := Handler{Type: "command", Command: self, Args: []string{"hook", "sample", "--data-dir", "/data/"}, Timeout: 3601}
	hasty := Handler{Type: "command", Command: self, Args: []string{"hook", "sample"}}
	elsewhere := Handler{Type: "command", Command: self, Args: []string{"hook", "sample", "--data-dir=/other"}}
	for name, c := range map[string]struct {
		entries Entries
		want    string
	}{
		"none":              {nil, "hooks=warn"},
		"sound":             {Entries{"PermissionRequest": good, "Stop": good}, "hooks=ok timeout=ok"},
		"no prompts":        {Entries{"Stop": good}, "hooks=fail"},
		"an event missing":  {Entries{"PermissionRequest": good}, "hooks=warn timeout=ok"},
		"default timeout":   {Entries{"PermissionRequest": hasty, "Stop": good}, "hooks=ok timeout=fail"},
		"another directory": {Entries{"PermissionRequest": good, "Stop": elsewhere}, "hooks=fail timeout=ok"},
		"another program":   {Entries{"PermissionRequest": good, "Stop": {Command: "approvalbot hook sample"}}, "hooks=fail timeout=ok"},
	} {
		var found []string
		for _, finding := range sample(t).Examine(t.Context(), exam, c.entries) {
			found = append(found, fmt.Sprintf("%s=%s", finding.Check, finding.Status))
		}
		if got := strings.Join(found, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
