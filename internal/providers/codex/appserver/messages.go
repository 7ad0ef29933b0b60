package appserver

import "github.com/go-json-experiment/json/jsontext"

type item struct {
	Type    string         `json:"type"`
	ID      string         `json:"id"`
	Changes jsontext.Value `json:"changes"`
}

type status struct {
	Type        string   `json:"type"`
	ActiveFlags []string `json:"activeFlags"`
}

// facts are the members that matter here, of any message's params or result.
type facts struct {
	ThreadID  string         `json:"threadId"`
	TurnID    string         `json:"turnId"`
	ItemID    string         `json:"itemId"`
	RequestID jsontext.Value `json:"requestId"`
	Status    status         `json:"status"`
	Item      item           `json:"item"`
	Turn      struct {
		ID string `json:"id"`
	} `json:"turn"`
	Thread struct {
		ID        string `json:"id"`
		Directory string `json:"cwd"`
		Status    status `json:"status"`
	} `json:"thread"`
	Page struct {
		Turns []struct {
			Items []item `json:"items"`
		} `json:"data"`
	} `json:"initialTurnsPage"`
}

type threadParams struct {
	ThreadID     string         `json:"threadId"`
	ExcludeTurns bool           `json:"excludeTurns,omitzero"`
	Page         jsontext.Value `json:"initialTurnsPage,omitzero"`
	TurnID       string         `json:"turnId,omitzero"`
	Items        []historyItem  `json:"items,omitzero"`
}

type historyItem struct {
	Type    string      `json:"type"`
	Role    string      `json:"role"`
	Content []textInput `json:"content"`
}

type steerParams struct {
	ThreadID string      `json:"threadId"`
	TurnID   string      `json:"expectedTurnId"`
	Input    []textInput `json:"input"`
}

type textInput struct {
	Type string `json:"type"`
	Text string `json:"text"`
}
