package ask

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"approvalbot/internal/fingerprint"
)

const (
	// maxHeld bounds the answers that wait for one ask's sends and edits.
	maxHeld = 32
	// maxLead is how long a held answer keeps later ones waiting. Its card's send may never return.
	maxLead = 20 * time.Second
	// readingTime is how long a question that someone else brought up must have been on a card to be replied to.
	readingTime = 3 * time.Second
	// maxReasons bounds the replies that an ask remembers. The oldest gives way.
	maxReasons = 8
)

// An offeredReason is a reply that was neither yes nor no, and the token of the button that denies with it.
type offeredReason struct{ text, token string }

// receive queues an answer to an open ask, and deals with any other at once.
func (s *step) receive(e Answered) {
	ans := e.Answer
	offered := slices.IndexFunc(s.reasons, func(r offeredReason) bool { return fingerprint.SameToken(ans.Token, r.token) })
	switch {
	case s.Phase == Parked && s.Signer.Signs(Button{Verb: AskAgain}, ans.Token):
		s.summon(e)
	case s.Phase == Parked:
		s.do(Respond{To: ans, Says: StillParked})
	case offered >= 0 && s.IsOpen() && s.Route.Admits(ans.By.ID):
		s.do(Respond{To: ans, Says: s.deny(ans, s.reasons[offered].text), Disarm: true})
	default:
		if ans.Reply != nil {
			ans.question = s.questionRead(ans)
		}
		s.held = append(s.held, ans)
	}
}

// takeHeld considers the waiting answers in the order in which they came, until the phase stays as it is.
func (s *step) takeHeld() {
	for before := New; before != s.Phase; {
		before = s.Phase
		queue := s.held
		s.held = nil
		for _, ans := range queue {
			s.consider(ans)
		}
	}
}

func (s *step) consider(ans Answer) {
	response := Respond{To: ans}
	c := s.cardIn(ans.On.Chat)
	switch {
	case !s.IsOpen():
		response.Says = TooLate
	case !s.Route.Admits(ans.By.ID):
		response.Says = NotApprover
	case c == nil:
		response.Says = NotOffered
	case ans.On.Message == 0:
		c.fetched = true // it has arrived, even if its send has not returned
		response.Says = TextUnknown
	default:
		response.Says = s.applyOrHold(c, ans)
	}
	if response.Says == Unclear {
		response.Token = s.offerReason(ans)
	}
	if response.Says != later {
		s.do(response)
	}
}

// applyOrHold holds an answer that does not fit the card as last confirmed, since it may be for a send or an
// edit that has not returned. A deny never waits for those, nor for a yes to be confirmed, so that no allow passes it.
func (s *step) applyOrHold(c *Card, ans Answer) Saying {
	meant := s.meaning(c, ans)
	switch {
	case s.Phase == Confirming && meant != Deny:
		return s.hold(ans, none)
	case s.Phase == Open && s.waitsForAnotherCard(c) && len(s.held) < maxHeld:
		return s.hold(ans, meant)
	case meant == Deny && (s.Phase == Confirming || c.isChanging()):
		c.Copies = append(slices.Clip(c.Copies), ans.On)
		reason, _ := readsAsDeny(ans.text())
		return s.deny(ans, reason)
	}
	says := StaleCopy
	if c.Place == ans.On {
		says = s.apply(c, ans)
	}
	if says != later && !says.Taken() && c.isChanging() {
		return s.hold(ans, meant)
	}
	if ans.Reply != nil && c.Place == ans.On {
		c.lastReply = max(c.lastReply, ans.Reply.Message)
	}
	return says
}

// hold keeps an answer, if there is room. If it means something, answers on other cards wait behind it.
func (s *step) hold(ans Answer, meant Verb) Saying {
	if len(s.held) >= maxHeld {
		return NotOffered
	}
	if meant != none && ans.leadsUntil.IsZero() {
		ans.leadsUntil = s.now.Add(maxLead)
	}
	s.held = append(s.held, ans)
	return later
}

// waitsForAnotherCard reports whether an earlier answer, on another card than c, may yet settle the ask.
func (s *step) waitsForAnotherCard(c *Card) bool {
	return slices.ContainsFunc(s.held, func(earlier Answer) bool {
		return earlier.On.Chat != c.Place.Chat && s.now.Before(earlier.leadsUntil)
	})
}

// meaning returns what an answer would do once its card is drawn as it is due.
func (s *step) meaning(c *Card, ans Answer) Verb {
	due := s.due(c)
	_, denies := readsAsDeny(ans.text())
	_, edits := readsAsEdit(ans.text())
	switch {
	case !ans.saw(due):
		return none
	case ans.Reply == nil:
		button, _ := s.Signer.Find(due, ans.Token)
		if button.Verb == DenyAndStop {
			return Deny
		}
		return button.Verb
	case due.Question > 0:
		return Choose
	case denies:
		return Deny
	case edits:
		return edit
	case readsAsAllow(ans.text()):
		return AllowOnce
	}
	return none
}

// apply does what an answer asks, if a button that is on the card and still due can do it.
func (s *step) apply(c *Card, ans Answer) Saying {
	switch {
	case !ans.saw(c.Shown):
		return NotOffered
	case ans.Reply != nil:
		return s.applyReply(c, ans)
	}
	button, isShown := s.Signer.Find(c.Shown, ans.Token)
	// Taps on options add up, so none may overtake an answer that is held.
	overtakes := button.Verb == Choose && slices.ContainsFunc(s.held, func(earlier Answer) bool { return earlier.On == c.Place })
	if !isShown || !s.due(c).offers(button) || overtakes {
		return NotOffered
	}
	return s.perform(c, button, ans)
}

func (s *step) applyReply(c *Card, ans Answer) Saying {
	due := s.due(c)
	text := ans.text()
	reason, denies := readsAsDeny(text)
	command, edits := readsAsEdit(text)
	switch {
	case ans.Reply.Message <= c.lastReply: // it was delivered twice
		return NotOffered
	case due.Question > 0 && text != "" && due.Question != ans.question:
		return NextIsUp
	case due.Question > 0 && text != "":
		return s.answerQuestion(s.Questions.Type(text), ans.By)
	case denies:
		return s.deny(ans, reason)
	case edits:
		return s.edit(ans, command)
	case !readsAsAllow(text):
		return Unclear
	}
	for _, button := range []Button{{Verb: AllowOnce}, {Verb: AllowTurn}} {
		if c.Shown.offers(button) && due.offers(button) {
			return s.perform(c, button, ans)
		}
	}
	return NoAllow
}

func (ans Answer) saw(v View) bool {
	return ans.Seen.Unquoted || ans.Seen.IsCard && ans.Seen.Question == v.Question
}

// text is empty for a tap.
func (ans Answer) text() string {
	if ans.Reply == nil {
		return ""
	}
	return strings.TrimSpace(ans.Reply.Text)
}

// questionRead returns the number of the question that a reply's writer can have read,
// or zero. The quoted text cannot tell: it is the card as it reads on delivery.
func (s *step) questionRead(ans Answer) int {
	c := s.cardIn(ans.On.Chat)
	if c == nil || c.Shown.Question <= 1 {
		return 1
	}
	unexpected := s.advancedBy != ans.By.ID && s.now.Sub(c.questionSince) < readingTime
	if unexpected || ans.Reply.BeforeEdit {
		return 0
	}
	return c.Shown.Question
}

// offerReason returns the token of a button that denies with a reply's text, if it has any.
func (s *step) offerReason(ans Answer) string {
	if ans.text() == "" {
		return ""
	}
	token := s.Signer.sign(fmt.Sprint("reason ", ans.On.Chat, ans.Reply.Message))
	kept := slices.Clip(s.reasons[max(0, len(s.reasons)+1-maxReasons):])
	s.reasons = append(kept, offeredReason{text: ans.text(), token: token})
	return token
}
