package chat

import (
	"slices"
	"strings"
	"time"

	"approvalbot/internal/approval/cards"
	"approvalbot/internal/approval/presence"
	"approvalbot/internal/ledger"
	"approvalbot/internal/render"
)

// longestStay is the most that /here takes as its time.
const longestStay = 24 * time.Hour

// shortUnits spells a time as time.ParseDuration reads it.
var shortUnits = strings.NewReplacer(" ", "", "hours", "h", "hour", "h", "hrs", "h", "hr", "h", "minutes", "m", "minute", "m", "mins", "m", "min", "m")

// here counts a time from when the command was sent. Telegram holds it for a day while the daemon is down.
func (c *Chat) here(argument string, by cards.Actor, sent time.Time) render.Text {
	hosts := c.knownHosts()
	host, howLong := cutHost(argument, hosts)
	var until time.Time
	end := "/away"
	if howLong != "" {
		stay, err := time.ParseDuration(shortUnits.Replace(strings.ToLower(howLong)))
		if err != nil || stay <= 0 || stay > longestStay {
			return withHosts("Nothing changed: /here takes a host, a time of up to 24 hours such as 2h or 45m, or both.", hosts)
		}
		until = sent.Add(stay)
		if until.Before(time.Now()) {
			return c.hereRanOut(by, host)
		}
		end = render.Clock(until) + " or /away"
	}
	if host == "" && len(c.Broker.Operators()) > 1 {
		return withHosts("Nothing changed: which machine are you at? Others answer here too, so send /here with its name.", hosts)
	}
	c.Broker.Arrive(by, host, until)
	if host == "" {
		return render.Say("You are at the terminal. Agents' requests are handed back at once, until " + end + ". Those that you could not decide alone still get a card.")
	}
	return render.Quote("You are at the terminal. Until "+end+", requests that you could decide alone are handed back at once on:", host)
}

// hereRanOut hands nothing back. It only ends the stay that the command would have replaced.
func (c *Chat) hereRanOut(by cards.Actor, host string) render.Text {
	isReplaced := func(s presence.Stay) bool { return s.By == by.ID && s.Host == host }
	if slices.ContainsFunc(c.Broker.Presence.Stays(), isReplaced) {
		c.leave(by, host)
	}
	return render.Say("That /here reached me late, and its time has run out. Send it again if you are still at the terminal.")
}

func (c *Chat) away(argument string, by cards.Actor) render.Text {
	hosts := c.knownHosts()
	host, rest := cutHost(argument, hosts)
	if rest != "" {
		return withHosts("Nothing changed: /away takes one host, or nothing.", hosts)
	}
	c.leave(by, host)
	var attended []string
	for _, stay := range c.Broker.Presence.Stays() {
		if stay.Host == "" {
			return render.Say("/here is still on for every host. /away with no host ends that.")
		}
		attended = append(attended, stay.Host)
	}
	const away = "You are away. Requests come here again, until /here."
	if len(attended) == 0 {
		return render.Say(away)
	}
	return render.Quote(away+" It is still on for these hosts, until /away names them:", strings.Join(attended, "\n"))
}

func (c *Chat) leave(by cards.Actor, host string) {
	if len(c.Broker.Presence.Stays()) > 0 {
		c.Broker.RecordChange(by, ledger.Change{What: ledger.Presence, How: "away", Host: host})
	}
	c.Broker.Presence.Leave(by.ID, host)
}

func withHosts(words string, hosts []string) render.Text {
	if len(hosts) == 0 {
		return render.Say(words)
	}
	return render.Quote(words+" The hosts are:", strings.Join(hosts, "\n"))
}

func (c *Chat) knownHosts() []string {
	stops := c.Broker.Stops()
	hosts := slices.Concat(c.Broker.Hosts(), stops.Hosts, stops.Except)
	for _, stay := range c.Broker.Presence.Stays() {
		hosts = append(hosts, stay.Host)
	}
	if c.Hosts != nil {
		hosts = append(hosts, c.Hosts()...)
	}
	hosts = slices.DeleteFunc(hosts, func(name string) bool { return name == "" })
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// cutHost takes the first word that names a host out of a command's argument.
// Letter case matters only between hosts that differ in nothing else.
func cutHost(argument string, hosts []string) (host, rest string) {
	words := strings.Fields(argument)
	for i, word := range words {
		found := slices.Index(hosts, word)
		if found < 0 {
			found = slices.IndexFunc(hosts, func(host string) bool { return strings.EqualFold(host, word) })
		}
		if found >= 0 {
			return hosts[found], strings.Join(slices.Delete(words, i, i+1), " ")
		}
	}
	return "", argument
}
