package fakeapi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
)

const owner = 42

var ada = User{ID: owner, Name: "Ada"}

type rig struct {
	*Server
	t       *testing.T
	ctx     context.Context
	bot     *bot.Bot
	updates chan *models.Update
}

func start(t *testing.T) rig {
	s, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	s.AddChat(owner)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	t.Cleanup(cancel)
	r := rig{Server: s, t: t, ctx: ctx, updates: make(chan *models.Update, 16)}
	r.bot, err = bot.New(s.Token(), bot.WithServerURL(s.URL()), bot.WithNotAsyncHandlers(),
		bot.WithErrorsHandler(func(error) {}),
		bot.WithDefaultHandler(func(_ context.Context, _ *bot.Bot, u *models.Update) { r.updates <- u }))
	r.expect(err, "")
	return r
}

// expect requires an error that contains want, or none if want is empty.
func (r rig) expect(err error, want string) {
	r.t.Helper()
	if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
		r.t.Fatalf("error = %v, want %q", err, want)
	}
}

func (r rig) next() *models.Update {
	select {
	case u := <-r.updates:
		return u
	case <-r.ctx.Done():
		r.t.Fatal("no update arrived")
		return nil
	}
}

// post sends a JSON or urlencoded body and returns the reply.
func (r rig) post(method, body string) string {
	kind := "application/x-www-form-urlencoded"
	if strings.HasPrefix(body, "{") {
		kind = "application/json"
	}
	resp, err := http.Post(r.URL()+"/bot"+r.Token()+"/"+method, kind, strings.NewReader(body))
	if err != nil {
		return err.Error()
	}
	reply, err := io.ReadAll(resp.Body)
	return fmt.Sprint(string(reply), errors.Join(err, resp.Body.Close()))
}

func keyboard(data string) *models.InlineKeyboardMarkup {
	return &models.InlineKeyboardMarkup{InlineKeyboard: [][]models.InlineKeyboardButton{{{Text: "Allow", CallbackData: data}, {CallbackData: "x"}}}}
}

func pre(offset, length int) []models.MessageEntity {
	return []models.MessageEntity{{Type: "pre", Offset: offset, Length: length}}
}

func TestSend(t *testing.T) {
	type params = bot.SendMessageParams
	inject := func(f Fault) func(*Server) {
		return func(s *Server) { s.Inject(func(Call) Fault { return f }) }
	}
	for _, tt := range []struct {
		name      string
		before    func(*Server)
		send      params
		err, text string
		entities  []Entity
	}{
		{name: "clean-up", send: params{Text: " a\tb\r\u202e\u200e\u200fc \n"}, text: "a b\u200c\u200fc"},
		{name: "entity follows its text", send: params{Text: "\r\n 😀x\n", Entities: pre(2, 5)}, text: " 😀x", entities: []Entity{{"pre", 0, 4}}},
		{name: "entity splits a pair", send: params{Text: "😀", Entities: pre(0, 1)}, err: "middle of a UTF-16 symbol"},
		{name: "entity overruns", send: params{Text: "é", Entities: pre(0, 2)}, err: "after the end"},
		{name: "longest", send: params{Text: strings.Repeat("😀", 4096)}, text: strings.Repeat("😀", 4096)},
		{name: "too long", send: params{Text: strings.Repeat("x", 4097)}, err: "message is too long"},
		{name: "blank", send: params{Text: "\u200b "}, err: "must be non-empty"},
		{name: "not UTF-8", send: params{Text: "\xff"}, err: "encoded in UTF-8"},
		{name: "long data", send: params{Text: "x", ReplyMarkup: keyboard(strings.Repeat("é", 33))}, err: "BUTTON_DATA_INVALID"},
		{name: "null rows", send: params{Text: "x", ReplyMarkup: models.InlineKeyboardMarkup{}}, err: "must be of type Array"},
		{name: "reply to nothing", send: params{Text: "x", ReplyParameters: &models.ReplyParameters{MessageID: 9}}, err: "replied not found"},
		{name: "optional reply", send: params{Text: "x", ReplyParameters: &models.ReplyParameters{MessageID: 9, AllowSendingWithoutReply: true}}, text: "x"},
		{name: "unknown chat", send: params{ChatID: 7, Text: "x"}, err: "chat not found"},
		{name: "not started", before: func(s *Server) { s.Say(Typed{From: User{ID: 7}, Chat: -1, Text: "hi"}) }, send: params{ChatID: 7, Text: "x"}, err: "can't initiate"},
		{name: "blocked", before: func(s *Server) { s.Block(owner) }, send: params{Text: "x"}, err: "blocked by the user"},
		{name: "migrated", before: func(s *Server) { s.Migrate(-1, -2) }, send: params{ChatID: -1, Text: "x"}, err: "migrate_to_chat_id -2"},
		{name: "revoked", before: (*Server).Revoke, send: params{Text: "x"}, err: "Unauthorized"},
		{name: "429", before: inject(Fault{Status: 429, RetryAfter: 3}), send: params{Text: "x"}, err: "retry_after 3"},
		{name: "502", before: inject(Fault{Status: 502}), send: params{Text: "x"}, err: "/sendMessage</p>"},
		{name: "lost reply", before: inject(Fault{LoseReply: true}), send: params{Text: "x"}, err: "EOF", text: "x"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			r := start(t)
			if tt.before != nil {
				tt.before(r.Server)
			}
			if tt.send.ChatID == nil {
				tt.send.ChatID = owner
			}
			_, err := r.bot.SendMessage(r.ctx, &tt.send)
			r.expect(err, tt.err)
			if m := r.Message(owner, 1); m.Text != tt.text || !slices.Equal(m.Entities, tt.entities) || r.Calls("sendMessage") != 1 {
				t.Errorf("stored %+v, want one call and %q %v", m, tt.text, tt.entities)
			}
		})
	}
}

func TestConversation(t *testing.T) {
	r := start(t)
	go r.bot.Start(r.ctx)
	r.OnSend(func(m Message) { r.Tap(ada, m, m.Buttons[0].Data) })
	sent, err := r.bot.SendMessage(r.ctx, &bot.SendMessageParams{ChatID: owner, Text: "ls", ReplyMarkup: keyboard("yes")})
	r.expect(err, "")
	if m := r.Messages()[0]; !slices.Equal(m.Labels(), []string{"Allow"}) || !m.Preview {
		t.Errorf("sent %+v", m)
	}
	tap := r.next().CallbackQuery
	if tap.Data != "yes" || tap.From.ID != owner || tap.Message.Message.ID != sent.ID {
		t.Errorf("tap = %+v", tap)
	}
	for _, tt := range [][2]string{{strings.Repeat("x", 201), "TOO_LONG"}, {"done", ""}, {"again", "too old"}} {
		_, err = r.bot.AnswerCallbackQuery(r.ctx, &bot.AnswerCallbackQueryParams{CallbackQueryID: tap.ID, Text: tt[0]})
		r.expect(err, tt[1])
	}
	if text, err := r.AwaitAnswer(r.ctx, tap.ID); text != "done" {
		t.Errorf("answer = %q, %v", text, err)
	}

	edit := &bot.EditMessageTextParams{ChatID: owner, MessageID: sent.ID, Text: "allowed",
		LinkPreviewOptions: &models.LinkPreviewOptions{IsDisabled: bot.True()}}
	go func() { _, _ = r.bot.EditMessageText(r.ctx, edit) }()
	m, err := r.Await(r.ctx, func(m Message) bool { return m.Edits == 1 })
	if err != nil || m.Text != "allowed" || m.Buttons != nil || m.Preview {
		t.Errorf("edited to %+v, %v", m, err)
	}
	_, err = r.bot.EditMessageText(r.ctx, edit)
	r.expect(err, "not modified")

	r.Say(Typed{From: ada, Text: "why", ReplyTo: m.ID, Forwarded: true})
	r.Replay()
	for range 2 {
		if said := r.next().Message; said.ID != 2 || said.ForwardOrigin == nil || said.ReplyToMessage.Text != "allowed" || !said.ReplyToMessage.From.IsBot {
			t.Errorf("said %+v", said)
		}
	}
	r.TapStub(ada, m, "yes")
	if r.next().CallbackQuery.Message.InaccessibleMessage == nil {
		t.Error("the stub is accessible")
	}
	r.Block(owner)
	if r.next().MyChatMember.NewChatMember.Banned == nil {
		t.Error("the block was not reported")
	}

	r.Inject(func(Call) Fault { return Fault{Hang: true} })
	brief, cancel := context.WithTimeout(r.ctx, 20*time.Millisecond)
	defer cancel()
	_, err = r.bot.GetMe(brief)
	r.expect(err, "deadline exceeded")
}

// The steps share one server, and use the encodings that the client does not.
func TestSteps(t *testing.T) {
	r := start(t)
	say := func() { r.Say(Typed{From: ada, Text: "hi"}) }
	staleTap := func() {
		r.Tap(ada, Message{}, "x")
		r.mu.Lock()
		defer r.mu.Unlock()
		r.queue.expire(time.Now().Add(151 * time.Second))
	}
	for i, tt := range []struct {
		before             func()
		method, body, want string
	}{
		{say, "getUpdates", "", `"text":"hi"`},
		{nil, "getUpdates", "offset=999999999", `"text":"hi"`},
		{say, "getUpdates", "offset=-1", `[{"update_id":500000002`},
		{staleTap, "getWebhookInfo", "", `"pending_update_count":1`},
		{nil, "getUpdates", `{"offset":500000003,"allowed_updates":["callback_query"]}`, `"result":[]`},
		{nil, "getUpdates", "", `"result":[]`},
		{say, "getUpdates", "", `"result":[]`},
		{func() { r.SetWebhook("https://hook.invalid") }, "getUpdates", "", "webhook is active"},
		{nil, "deleteWebhook", "", `"result":true`},
		{nil, "getUpdates", "", `"result":[]`},
		{nil, "sendMessage", `{"chat_id":42,"text":"a\nb"}`, `"text":"a\nb"`},
		{nil, "editMessageReplyMarkup", "chat_id=42&message_id=1", "can't be edited"},
		{r.Forget, "editMessageText", "chat_id=42&message_id=4&text=x", "edit not found"},
		{nil, "setMyCommands", `{"commands":[{"command":"a-b","description":"x"}]}`, "BOT_COMMAND_INVALID"},
		{nil, "getChat", "chat_id=42", `"first_name":"Ada"`},
		{nil, "sendDice", "", `"error_code":404`},
	} {
		if tt.before != nil {
			tt.before()
		}
		if got := r.post(tt.method, tt.body); !strings.Contains(got, tt.want) {
			t.Errorf("step %d: %s = %s, want %s", i, tt.method, got, tt.want)
		}
	}
}

func TestOnePollerAtATime(t *testing.T) {
	r := start(t)
	replies := make(chan string, 2)
	for range 2 {
		go func() { replies <- r.post("getUpdates", "timeout=10") }()
	}
	if got := <-replies; !strings.Contains(got, "terminated by other getUpdates") {
		t.Errorf("the older poll got %s", got)
	}
	r.Revoke()
	if got := <-replies; !strings.Contains(got, "Unauthorized") {
		t.Errorf("the newer poll got %s", got)
	}
}
