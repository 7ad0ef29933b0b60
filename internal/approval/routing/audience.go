package routing

import "slices"

// An Audience is the chat and topic in which a message is read. A private chat has its user's id.
type Audience struct {
	Chat  int64
	Topic int // of a forum; zero is its general one
}

// Sees reports whether a route's requests may be shown: in private to its approvers,
// and in the group that its cards go to. A topic leaves out what belongs to another.
func (to Audience) Sees(route Route) bool {
	if to.isPrivate() {
		return slices.Contains(route.Approvers, to.Chat)
	}
	inOtherTopic := to.Topic != 0 && route.Topic != 0 && to.Topic != route.Topic
	return slices.Contains(route.Chats, to.Chat) && !inOtherTopic
}

func (to Audience) isPrivate() bool { return to.Chat > 0 }
