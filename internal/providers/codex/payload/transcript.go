package payload

import (
	"bufio"
	"io"

	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/providers/hookjson"
)

// Headless reports whether a request's session was started by codex exec, which
// has no terminal. Only the first row of its transcript says so.
func Headless(data []byte) bool {
	const longestRow = 1 << 20 // it holds the model's instructions
	file := hookjson.OpenTranscript(strictjson.Peek(data, "transcript_path"))
	if file == nil {
		return false
	}
	defer func() { _ = file.Close() }()
	line, _ := bufio.NewReader(io.LimitReader(file, longestRow)).ReadBytes('\n') // a part does not parse
	row, err := strictjson.Parse(line)
	return err == nil && row.Get("type").Text() == "session_meta" && row.Get("payload").Get("source").Text() == "exec"
}
