package agents

import (
	"encoding/json"
	"fmt"
	"io"
)

// responsesAPI is OpenAI's Responses API, which Codex speaks.
type responsesAPI struct{}

func (responsesAPI) read(body []byte) (conversation, error) {
	var request struct {
		Text struct {
			Format *struct{} `json:"format"`
		} `json:"text"`
		Input []struct {
			Type    string          `json:"type"`
			Role    string          `json:"role"`
			Content blocks          `json:"content"`
			Output  json.RawMessage `json:"output"`
		} `json:"input"`
	}
	var conv conversation
	// A request for structured output is a side task, such as naming the thread.
	if err := json.Unmarshal(body, &request); err != nil || request.Text.Format != nil {
		return conv, err
	}
	for _, item := range request.Input {
		switch {
		case item.Type == "function_call_output", item.Type == "custom_tool_call_output":
			conv.step++
			conv.results = append(conv.results, string(item.Output))
		case item.Role == "user":
			for _, part := range item.Content {
				conv.userSaid(part.Text)
			}
		}
	}
	return conv, nil
}

func (a responsesAPI) call(w io.Writer, id int64, call Call, input string) {
	item := struct {
		Type      string `json:"type"`
		CallID    string `json:"call_id"`
		Namespace string `json:"namespace,omitempty"`
		Name      string `json:"name"`
		Arguments string `json:"arguments,omitempty"`
		Input     string `json:"input,omitempty"`
	}{CallID: fmt.Sprintf("call_%d", id), Namespace: call.namespace, Name: call.name}
	if call.freeform {
		item.Type = "custom_tool_call"
		item.Input = input
	} else {
		item.Type = "function_call"
		item.Arguments = input
	}
	a.stream(w, id, toJSON(item))
}

func (a responsesAPI) say(w io.Writer, id int64, text string) {
	a.stream(w, id, fmt.Sprintf(
		`{"type":"message","id":"msg_%d","role":"assistant","content":[{"type":"output_text","text":%s}]}`, id, toJSON(text)))
}

func (responsesAPI) stream(w io.Writer, id int64, item string) {
	response := fmt.Sprintf(`"response":{"id":"resp_%d"}`, id)
	sendEvent(w, "response.created", response)
	sendEvent(w, "response.output_item.done", `"item":`+item)
	sendEvent(w, "response.completed", response)
}
