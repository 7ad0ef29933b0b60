package demo

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"
)

// These are the parts of the Bot API's objects that the demo uses.
type (
	user struct {
		ID       int64  `json:"id"`
		IsBot    bool   `json:"is_bot"`
		Name     string `json:"first_name"`
		Username string `json:"username,omitempty"`
	}
	message struct {
		ID       int      `json:"message_id"`
		Date     int64    `json:"date"`
		Chat     user     `json:"chat"` // a private chat has its user's id
		From     user     `json:"from"`
		Text     string   `json:"text"`
		ReplyTo  *message `json:"reply_to_message,omitempty"`
		Keyboard keyboard `json:"reply_markup,omitzero"`
	}
	keyboard struct {
		Rows [][]button `json:"inline_keyboard"`
	}
	button struct {
		Label string `json:"text"`
		Data  string `json:"callback_data"`
	}
	tap struct {
		ID   string  `json:"id"`
		From user    `json:"from"`
		On   message `json:"message"`
		Data string  `json:"data"`
	}
	update struct {
		ID    int      `json:"update_id"`
		Typed *message `json:"message,omitempty"`
		Tap   *tap     `json:"callback_query,omitempty"`
	}
)

func (m message) buttons() []button { return slices.Concat(m.Keyboard.Rows...) }

var (
	operator = user{ID: 1001, Name: "Operator"}
	bot      = user{ID: 7000000001, IsBot: true, Name: "Stand-in", Username: "standin_approval_bot"}
)

// A phone is the operator's private chat, which the daemon reaches through a Bot API on loopback.
// It checks none of Telegram's limits.
type phone struct {
	url    string
	token  string // random, since any user of the machine can reach the port
	server *http.Server

	mu      sync.Mutex
	lastID  int           // of a message, the bot's or the operator's
	shown   []message     // every version of the bot's messages, oldest first
	updates []update      // each has its position as its id, counted from 1
	changed chan struct{} // closed and replaced when either list grows
}

func startPhone() (*phone, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &phone{
		url:     "http://" + listener.Addr().String(),
		token:   strconv.FormatInt(bot.ID, 10) + ":" + rand.Text(),
		changed: make(chan struct{}),
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/bot"+p.token+"/{method}", p.serve)
	p.server = &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute}
	go func() { _ = p.server.Serve(listener) }() // ends with close
	return p, nil
}

func (p *phone) close() { _ = p.server.Close() }

func (p *phone) serve(w http.ResponseWriter, r *http.Request) {
	switch r.PathValue("method") {
	case "getMe":
		respond(w, bot)
	case "getWebhookInfo":
		respond(w, struct{}{})
	case "getUpdates":
		respond(w, p.poll(r))
	case "sendMessage", "editMessageText", "editMessageReplyMarkup":
		respond(w, p.show(r))
	case "answerCallbackQuery", "setMyCommands":
		respond(w, true)
	default:
		http.NotFound(w, r)
	}
}

func respond[T any](w http.ResponseWriter, result T) {
	_ = json.NewEncoder(w).Encode(struct { // fails only if the daemon has left
		OK     bool `json:"ok"`
		Result T    `json:"result"`
	}{true, result})
}

// number returns a parameter of a call, or 0 if it is absent.
func number(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.FormValue(name))
	return n
}

// show adds the message that a call sends, or the new version of the one that it edits.
func (p *phone) show(r *http.Request) message {
	edited := number(r, "message_id")
	m := message{ID: edited, Date: time.Now().Unix(), Chat: operator, From: bot}
	p.change(func() {
		for _, earlier := range p.shown {
			if earlier.ID == edited {
				m = earlier
			}
		}
		if edited == 0 {
			p.lastID++
			m.ID = p.lastID
		}
		if r.Form.Has("text") {
			m.Text = r.FormValue("text")
		}
		// An absent parameter does not parse, and so sets nothing.
		m.Keyboard = keyboard{}
		_ = json.Unmarshal([]byte(r.FormValue("reply_markup")), &m.Keyboard)
		_ = json.Unmarshal([]byte(r.FormValue("reply_parameters")), &m.ReplyTo)
		p.shown = append(p.shown, m)
	})
	return m
}

// poll returns the updates from a call's offset on, or none once its timeout has passed.
func (p *phone) poll(r *http.Request) []update {
	ctx, cancel := context.WithTimeout(r.Context(), time.Duration(number(r, "timeout"))*time.Second)
	defer cancel()
	taken := max(number(r, "offset")-1, 0)
	for {
		_, updates, changed := p.state()
		if taken < len(updates) {
			return updates[taken:]
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return []update{}
		}
	}
}

// await returns the first version of any of the bot's messages that matches.
func (p *phone) await(ctx context.Context, match func(message) bool) (message, error) {
	for {
		shown, _, changed := p.state()
		if i := slices.IndexFunc(shown, match); i >= 0 {
			return shown[i], nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return message{}, ctx.Err()
		}
	}
}

// latest returns the id of the chat's newest message.
func (p *phone) latest() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lastID
}

func (p *phone) tap(card message, b button) {
	p.change(func() {
		id := len(p.updates) + 1
		p.updates = append(p.updates, update{ID: id, Tap: &tap{ID: strconv.Itoa(id), From: operator, On: card, Data: b.Data}})
	})
}

func (p *phone) reply(card message, text string) {
	p.change(func() {
		p.lastID++
		typed := message{ID: p.lastID, Date: time.Now().Unix(), Chat: operator, From: operator, Text: text, ReplyTo: &card}
		p.updates = append(p.updates, update{ID: len(p.updates) + 1, Typed: &typed})
	})
}

// state needs no copies, since both lists only grow.
func (p *phone) state() (shown []message, updates []update, changed <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.shown, p.updates, p.changed
}

// change runs apply under the lock, and wakes all who wait.
func (p *phone) change(apply func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	apply()
	close(p.changed)
	p.changed = make(chan struct{})
}
