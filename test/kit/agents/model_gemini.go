package agents

import (
	"encoding/json"
	"fmt"
	"io"
)

// geminiAPI is Google's streamGenerateContent, which Gemini CLI speaks.
type geminiAPI struct{}

func (geminiAPI) read(body []byte) (conversation, error) {
	var request struct {
		Tools    []struct{} `json:"tools"`
		Contents []struct {
			Role  string `json:"role"`
			Parts []struct {
				Text   string          `json:"text"`
				Result json.RawMessage `json:"functionResponse"`
			} `json:"parts"`
		} `json:"contents"`
	}
	var conv conversation
	// A request without tools is a side task, such as summing up a result.
	if err := json.Unmarshal(body, &request); err != nil || len(request.Tools) == 0 {
		return conv, err
	}
	for _, message := range request.Contents {
		for _, part := range message.Parts {
			switch {
			case part.Result != nil:
				conv.step++
				conv.results = append(conv.results, string(part.Result))
			case message.Role == "user":
				conv.userSaid(part.Text)
			}
		}
	}
	return conv, nil
}

func (a geminiAPI) call(w io.Writer, _ int64, call Call, input string) {
	a.stream(w, fmt.Sprintf(`{"functionCall":{"name":%s,"args":%s}}`, toJSON(call.name), toJSON(json.RawMessage(input))))
}

func (a geminiAPI) say(w io.Writer, _ int64, text string) {
	a.stream(w, fmt.Sprintf(`{"text":%s}`, toJSON(text)))
}

func (geminiAPI) stream(w io.Writer, part string) {
	sendData(w, fmt.Sprintf(`{"candidates":[{"content":{"role":"model","parts":[%s]},"finishReason":"STOP"}]}`, part))
}
