package fakeapi

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
)

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if s.intercepted(w) {
		return
	}
	path, isBot := strings.CutPrefix(r.URL.Path, "/bot")
	token, method, hasMethod := strings.Cut(path, "/")
	if !isBot || !hasMethod {
		writeRefusal(w, refuse(http.StatusNotFound, ""))
		return
	}
	f, malformed := readForm(w, r)
	fault := s.admit(Call{Method: method, Chat: f.number("chat_id")})
	if fault.Hang {
		<-r.Context().Done()
		panic(http.ErrAbortHandler) // net/http's way to drop a connection
	}
	if fault.Status != 0 {
		fault.writeStatus(w, r)
		return
	}

	var result json.RawMessage
	no := s.authorize(token)
	if no == nil {
		no = malformed
	}
	if no == nil {
		result, no = s.call(r.Context(), method, f)
	}
	fault.holdReply(r.Context())
	switch {
	case fault.LoseReply:
		panic(http.ErrAbortHandler)
	case no != nil:
		writeRefusal(w, no)
	default:
		writeJSON(w, http.StatusOK, encode(wireResult{OK: true, Result: result}))
	}
}

func (s *Server) authorize(token string) *refusal {
	id, secret, _ := strings.Cut(token, ":")
	if _, err := strconv.ParseUint(id, 10, 63); err != nil || secret == "" {
		return refuse(http.StatusUnauthorized, "invalid token specified")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.revoked || token != s.token {
		return unauthorized()
	}
	return nil
}

func (s *Server) call(ctx context.Context, method string, f form) (json.RawMessage, *refusal) {
	switch method {
	case "getMe":
		return encode(botUser()), nil
	case "getUpdates":
		return result(s.getUpdates(ctx, f))
	case "sendMessage":
		return announce(s.sendMessage(f))
	case "editMessageText":
		return announce(s.editMessageText(f))
	case "editMessageReplyMarkup":
		return announce(s.editMessage(f, nil))
	case "deleteMessage":
		return result(true, s.deleteMessage(f))
	case "answerCallbackQuery":
		return result(true, s.answerCallbackQuery(f))
	case "setMyCommands":
		return result(true, s.setMyCommands(f))
	case "getWebhookInfo":
		return encode(s.getWebhookInfo()), nil
	case "deleteWebhook":
		s.deleteWebhook(f)
		return encode(true), nil
	case "getChat":
		return result(s.getChat(f))
	}
	return nil, refuse(http.StatusNotFound, "")
}

func result[T any](v T, no *refusal) (json.RawMessage, *refusal) {
	if no != nil {
		return nil, no
	}
	return encode(v), nil
}

// announce runs a send or edit hook: after the lock is released, and before
// the bot hears back.
func announce(r receipt, no *refusal) (json.RawMessage, *refusal) {
	if no == nil && r.hook != nil {
		r.hook(r.message.clone())
	}
	return result(r.reply, no)
}

func encode[T any](v T) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // every wire type is plain data
	}
	return data
}

func writeRefusal(w http.ResponseWriter, no *refusal) { writeJSON(w, no.Code, encode(no)) }

func writeJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // fails only if the client has left
}
