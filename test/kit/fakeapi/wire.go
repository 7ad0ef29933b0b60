package fakeapi

import "encoding/json"

// The wire types are the parts of the Bot API's objects that the stand-in uses.

type wireResult struct {
	OK     bool            `json:"ok"`
	Result json.RawMessage `json:"result"`
}

type wireUser struct {
	ID        int64  `json:"id"`
	IsBot     bool   `json:"is_bot"`
	FirstName string `json:"first_name"`
	Username  string `json:"username,omitempty"`
}

func botUser() wireUser {
	return wireUser{ID: botID, IsBot: true, FirstName: "Stand-in", Username: BotName}
}

type wireChat struct {
	ID        int64  `json:"id"`
	Type      string `json:"type"`
	Title     string `json:"title,omitempty"`
	FirstName string `json:"first_name,omitempty"`
	IsForum   bool   `json:"is_forum,omitempty"`
}

type wireMessage struct {
	ID         int          `json:"message_id"`
	Chat       wireChat     `json:"chat"`
	Date       int64        `json:"date"`
	EditDate   int64        `json:"edit_date,omitempty"`
	From       wireUser     `json:"from,omitzero"`
	SenderChat wireChat     `json:"sender_chat,omitzero"`
	ViaBot     wireUser     `json:"via_bot,omitzero"`
	Origin     wireOrigin   `json:"forward_origin,omitzero"`
	Offline    bool         `json:"is_from_offline,omitempty"`
	ReplyTo    *wireMessage `json:"reply_to_message,omitempty"`
	Text       string       `json:"text,omitempty"`
	Entities   []Entity     `json:"entities,omitempty"`
	Markup     wireKeyboard `json:"reply_markup,omitzero"`

	Thread       int       `json:"message_thread_id,omitempty"`
	InTopic      bool      `json:"is_topic_message,omitempty"`
	TopicCreated wireTopic `json:"forum_topic_created,omitzero"`
}

type wireTopic struct {
	Name string `json:"name"`
}

type wireOrigin struct {
	Type       string `json:"type"`
	Date       int64  `json:"date"`
	SenderName string `json:"sender_user_name"`
}

type wireKeyboard struct {
	Rows [][]wireButton `json:"inline_keyboard"`
}

type wireButton struct {
	Text  string   `json:"text"`
	Style string   `json:"style,omitempty"`
	Data  string   `json:"callback_data,omitempty"`
	URL   string   `json:"url,omitempty"`
	Copy  wireCopy `json:"copy_text,omitzero"`
}

type wireCopy struct {
	Text string `json:"text"`
}

type wireQuery struct {
	ID           string      `json:"id"`
	From         wireUser    `json:"from"`
	Message      wireMessage `json:"message"`
	ChatInstance string      `json:"chat_instance"`
	Data         string      `json:"data"`
}

type wireMembership struct {
	Chat wireChat   `json:"chat"`
	From wireUser   `json:"from"`
	Date int64      `json:"date"`
	Old  wireMember `json:"old_chat_member"`
	New  wireMember `json:"new_chat_member"`
}

type wireMember struct {
	Status string   `json:"status"`
	User   wireUser `json:"user"`
}

// A wireUpdate has exactly one of its pointers set.
type wireUpdate struct {
	ID         int64           `json:"update_id"`
	Message    *wireMessage    `json:"message,omitempty"`
	Edited     *wireMessage    `json:"edited_message,omitempty"`
	Query      *wireQuery      `json:"callback_query,omitempty"`
	Membership *wireMembership `json:"my_chat_member,omitempty"`
}

// kind is the update's name in allowed_updates.
func (u wireUpdate) kind() string {
	switch {
	case u.Message != nil:
		return "message"
	case u.Edited != nil:
		return "edited_message"
	case u.Query != nil:
		return "callback_query"
	}
	return "my_chat_member"
}

type wireWebhook struct {
	URL     string   `json:"url"`
	Pending int      `json:"pending_update_count"`
	Allowed []string `json:"allowed_updates,omitempty"`
}

type wireCommand struct {
	Name        string `json:"command"`
	Description string `json:"description"`
}

type wireReply struct {
	ID       int  `json:"message_id"`
	Optional bool `json:"allow_sending_without_reply"`
}

type wirePreview struct {
	Disabled bool `json:"is_disabled"`
}
