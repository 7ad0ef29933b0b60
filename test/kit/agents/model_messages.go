package agents

import (
	"encoding/json"
	"fmt"
	"io"
)

// messagesAPI is Anthropic's Messages API, which Claude Code speaks.
type messagesAPI struct{}

func (messagesAPI) read(body []byte) (conversation, error) {
	var request struct {
		Tools    []struct{} `json:"tools"`
		Messages []struct {
			Role    string `json:"role"`
			Content blocks `json:"content"`
		} `json:"messages"`
	}
	var conv conversation
	// A request without tools is a side task, such as naming the session.
	if err := json.Unmarshal(body, &request); err != nil || len(request.Tools) == 0 {
		return conv, err
	}
	for _, message := range request.Messages {
		for _, part := range message.Content {
			switch {
			case part.Type == "tool_use":
				conv.step++
			case part.Type == "tool_result":
				conv.results = append(conv.results, string(part.Content))
			case message.Role == "user":
				conv.userSaid(part.Text)
			}
		}
	}
	return conv, nil
}

func (a messagesAPI) call(w io.Writer, id int64, call Call, input string) {
	// This is the verdict of auto mode's check. Other modes ignore it.
	const verdict = `"safeguard_results":[{"type":"dangerous_tool_use","status":{"type":"available",` +
		`"tool_uses":{"toolu_%d":{"type":"evaluated",%s}}}}]`
	outcome := `"outcome":"not_flagged"`
	if call.flagged {
		outcome = `"outcome":"flagged","explanation":"Scripted refusal."`
	}
	a.stream(w, id, fmt.Sprintf(`"stop_reason":"tool_use",`+verdict, id, outcome),
		fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%s,"input":{}}`, id, toJSON(call.name)),
		fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, toJSON(input)))
}

func (a messagesAPI) say(w io.Writer, id int64, text string) {
	a.stream(w, id, `"stop_reason":"end_turn"`, `{"type":"text","text":""}`, fmt.Sprintf(`{"type":"text_delta","text":%s}`, toJSON(text)))
}

func (messagesAPI) stream(w io.Writer, id int64, ending, start, delta string) {
	sendEvent(w, "message_start", fmt.Sprintf(`"message":{"id":"msg_%d","type":"message","role":"assistant",`+
		`"model":"scripted","content":[],"stop_reason":null,"usage":{"input_tokens":1,"output_tokens":1}}`, id))
	sendEvent(w, "content_block_start", `"index":0,"content_block":`+start)
	sendEvent(w, "content_block_delta", `"index":0,"delta":`+delta)
	sendEvent(w, "content_block_stop", `"index":0`)
	sendEvent(w, "message_delta", `"delta":{`+ending+`},"usage":{"output_tokens":1}`)
	sendEvent(w, "message_stop", "")
}
