package claude_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"approvalbot/internal/providers/claude"
	. "approvalbot/test/kit"
)

func TestTranscriptShowsTheTerminalsAnswer(t *testing.T) {
	use := func(id, command string) string {
		return fmt.Sprintf(`{"message":{"content":[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}]}}`+"\n", id, command)
	}
	started := func(id string) string { return fmt.Sprintf(`{"type":"call-started","toolUseId":%q}`+"\n", id) }
	for name, writes := range map[string][]string{ // only the last write of each is the answer
		"written late":     {"", use("a", "make"), started("a")},
		"an earlier twin":  {use("a", "make") + started("a"), use("b", "make"), started("b")},
		"parallel twins":   {use("a", "make") + use("b", "make"), started("a"), started("b")},
		"another call":     {use("a", "ls") + use("b", "cd /home/dev/shop && make"), started("a"), started("b")},
		"a row in two":     {use("a", "make"), started("a")[:9], started("a")[9:]},
		"refused, by text": {use("a", "make"), `{"message":{"content":[{"type":"tool_result","tool_use_id":"a"}]}}` + "\n"},
	} {
		path, text := filepath.Join(t.TempDir(), "transcript.jsonl"), ""
		transcript := claude.Watch(Bash("make", `"transcript_path":`+JSON(path)))
		for i, more := range writes {
			text += more
			if text != "" {
				Write(path, text)
			}
			Equal(t, fmt.Sprint(name, ", write ", i), transcript.Answered(), i == len(writes)-1)
		}
		transcript.Close()
	}
}

func TestTranscriptTellsANoFromAFailure(t *testing.T) {
	const use = `{"message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"make"}}]}}` + "\n"
	const result = `{"message":{"content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"content":%q}]}}` + "\n"
	for text, want := range map[string]bool{"The user doesn't want to proceed with this tool use.": true, "Exit code 2": false} {
		path := Write(filepath.Join(t.TempDir(), "transcript.jsonl"), use)
		transcript := claude.Watch(Bash("make", `"transcript_path":`+JSON(path)))
		Equal(t, "answered at first", transcript.Answered(), false)
		Write(path, use+fmt.Sprintf(result, text))
		Equal(t, text, transcript.Answered() && transcript.Refused(), want)
		transcript.Close()
	}
}
