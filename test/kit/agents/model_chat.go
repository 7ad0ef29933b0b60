package agents

import (
	"encoding/json"
	"fmt"
	"io"
)

// chatAPI is OpenAI's Chat Completions API, which OpenCode, Copilot CLI and Qwen Code speak.
type chatAPI struct{}

func (chatAPI) read(body []byte) (conversation, error) {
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
		if message.Role == "tool" {
			conv.step++
		}
		for _, part := range message.Content {
			switch message.Role {
			case "tool":
				conv.results = append(conv.results, part.Text)
			case "user":
				conv.userSaid(part.Text)
			}
		}
	}
	return conv, nil
}

func (a chatAPI) call(w io.Writer, id int64, call Call, input string) {
	a.stream(w, id, "tool_calls", fmt.Sprintf(
		`"tool_calls":[{"index":0,"id":"call_%d","type":"function","function":{"name":%s,"arguments":%s}}]`,
		id, toJSON(call.name), toJSON(input)))
}

func (a chatAPI) say(w io.Writer, id int64, text string) {
	a.stream(w, id, "stop", `"content":`+toJSON(text))
}

func (chatAPI) stream(w io.Writer, id int64, finishReason, delta string) {
	head := fmt.Sprintf(`"id":"chat_%d","object":"chat.completion.chunk","created":1,"model":"scripted"`, id)
	sendData(w, fmt.Sprintf(`{%s,"choices":[{"index":0,"delta":{"role":"assistant",%s},"finish_reason":null}]}`, head, delta))
	sendData(w, fmt.Sprintf(`{%s,"choices":[{"index":0,"delta":{},"finish_reason":%q}],`+
		`"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}`, head, finishReason))
	sendData(w, "[DONE]")
}
