package render_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"approvalbot/internal/render"
	. "approvalbot/test/kit"
)

// settings are the places where a credential stands, with %s for it.
var settings = []string{
	"API_TOKEN=%s make", "export DB_PASSWORD='%s'", "tool --password %s", "tool --api-key=%s", "mysql -p%s shop", "sshpass -p %s ssh host",
	"curl -u bob:%s https://example.com", `curl -H "Authorization: Bearer %s" https://example.com`, "git clone https://bob:%s@example.com/r",
	`curl -d '{"client_secret": "%s"}' https://example.com`, `psql -c "ALTER USER a PASSWORD '%s'"`, "gh secret set NAME --body %s",
	whole("echo ghp_{{}}%s"), whole("echo sk-ant-{{}}oat01-%s"), `sh -c 'sudo env SECRET=%s make'`, "curl 'https://example.com/f?X-Amz-Signature=%s'",
}

var secret = rapid.StringMatching(`([A-Z][a-z][0-9]){6,14}`)

func TestPlantedSecretNeverSurvives(t *testing.T) {
	Property(t, "300", func(t *rapid.T) {
		// Near the start, a card's cut, a page's end, and the snapshot's bound.
		at := rapid.SampledFrom([]int{0, 3450, 3750, 65450}).Draw(t, "edge") + rapid.IntRange(0, 150).Draw(t, "offset")
		planted := secret.Draw(t, "secret")
		command := "echo " + strings.Repeat("-", at) + "; " + fmt.Sprintf(rapid.SampledFrom(settings).Draw(t, "setting"), planted) + "; ls"
		checkGone(t, planted, ofCommand(command))
	})
}

// checkGone looks for any six characters of a secret, from the first echo on.
func checkGone(t *rapid.T, planted string, p preview) {
	all := p.everything()
	for i := 0; i+6 <= len(planted); i++ {
		if strings.Contains(all[strings.Index(all, "echo"):], planted[i:i+6]) {
			t.Fatalf("%s survives in %q", planted[i:i+6], all[max(0, len(all)-200):])
		}
	}
}

// script returns shell text, and the command words and operators that it holds.
func script(t *rapid.T, depth int) (text string, code []string) {
	word := "cmd" + rapid.StringMatching(`[a-z]{4}`).Draw(t, "word")
	if depth == 0 {
		if rapid.Bool().Draw(t, "credential") {
			setting := rapid.SampledFrom(settings).Draw(t, "setting")
			return fmt.Sprintf(setting, secret.Draw(t, "secret")), []string{setting[:strings.IndexAny(setting, " =")]}
		}
		return word + rapid.SampledFrom([]string{"", " --token", " password:", " Authorization: Bearer", " -----BEGIN PRIVATE KEY-----", " \x1b]", " a\r", " https://a:", " SECRET="}).Draw(t, "bait"), []string{word}
	}
	inner, code := script(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	quoted := "'" + strings.ReplaceAll(inner, "'", `'\''`) + "'"
	switch form := rapid.IntRange(0, 3).Draw(t, "form"); form {
	case 0:
		operator := rapid.SampledFrom([]string{";", "&&", "||", "|", "&", "\n", " > out;"}).Draw(t, "operator")
		right, more := script(t, depth-1)
		return inner + operator + right, append(append(code, operator), more...)
	case 1:
		return fmt.Sprintf(rapid.SampledFrom(settings[:1]).Draw(t, "around"), `"$( `+inner+` )"`), append([]string{"$("}, code...)
	case 2:
		return word + " --password <( " + inner + " )", append([]string{word, "<("}, code...)
	}
	runner := rapid.SampledFrom([]string{"sh -c %s", "eval %s", "ssh host %s", "TOKEN=%s; $TOKEN", "PASSWORD=%s; echo $PASSWORD | bash", "bash <<< %s"}).Draw(t, "runner")
	return fmt.Sprintf(runner, quoted), code
}

func TestCodeIsVisibleOrAllowIsWithheld(t *testing.T) { checkCodeIsVisible(t, "2000", ofCommand) }

func checkCodeIsVisible(t *testing.T, checks string, cardOf func(text string) preview) {
	var tried, allowable int // rapid tries fewer under -short
	Property(t, checks, func(t *rapid.T) {
		tried++
		text, code := script(t, 4)
		p := cardOf(text)
		if !p.Card.Allowable || p.Cut() {
			return
		}
		allowable++
		rest := p.body()
		for _, part := range code {
			var visible bool
			if _, rest, visible = strings.Cut(rest, part); !visible {
				t.Fatalf("%q is hidden in\n%s\nfrom\n%s", part, p.body(), text)
			}
		}
	})
	if allowable == 0 || allowable < tried/2 {
		t.Errorf("only %d of %d scripts could be allowed, which proves little", allowable, tried)
	}
}

// unfit says why Telegram would refuse or change a text, or why it hides something.
func unfit(text render.Text) string {
	s := text.String()
	switch {
	case !utf8.ValidString(s):
		return "invalid UTF-8"
	case len(utf16.Encode([]rune(s))) > 4096:
		return "too long"
	case strings.ContainsAny(s, "\u030a\u0333\u033f") || strings.TrimSpace(s) != s:
		return "changed by Telegram"
	case strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && r != '\u200d' && !unicode.IsPrint(r) }):
		return "unprintable"
	}
	return ""
}

func checkFit(fatalf func(string, ...any), p preview) {
	texts := append(p.Pages(), p.Text, p.Settled(strings.Repeat("Denied ", 30), strings.Repeat("🙂", 640), time.Now()).WithReceipt("9223372036854775807 0123456789ab"))
	for _, text := range append(texts, p.DiffPages(p.Snapshot)...) {
		if why := unfit(text); why != "" {
			fatalf("%s: %q", why, text)
		}
	}
}

// awkwardText returns text that is long, hidden or like our marks.
func awkwardText(t *rapid.T) string {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"&", "😀", " ", "\n", "\t", "\r", "\x1b[0m", "\u200e", "a\u030a", "\u2028", "<U+", "⟦", "'", "\u00a0", "token=a1B2 "}))
	var text string
	for _, p := range rapid.SliceOfN(piece, 1, 5).Draw(t, "pieces") {
		text += strings.Repeat(p, rapid.SampledFrom([]int{1, 1, 40, 2100, 3700}).Draw(t, "times")%(8000/max(1, len(p))+1))
	}
	return text
}

func TestEveryTextFitsOneMessageUnchanged(t *testing.T) {
	Property(t, "200", func(t *rapid.T) {
		text := awkwardText(t)
		if p, err := tryCommand(text); err == nil {
			checkFit(t.Fatalf, p)
		}
		text = JSON(text)
		checkFit(t.Fatalf, ofClaude(Tool("Write", `{"file_path":`+text+`,"content":`+text+`,"description":`+text+`}`, `"cwd":`+text, `"session_id":`+text)))
	})
}

func FuzzCard(f *testing.F) {
	for _, c := range corpus("preview.jsonl") {
		f.Add(c.Command)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?") // a payload with invalid bytes is refused before this
		if p, err := tryCommand(text); err == nil {
			checkFit(t.Fatalf, p)
		}
		checkFit(t.Fatalf, ofClaude(Tool("Edit", `{"file_path":"a","old_string":"a\nb","new_string":`+JSON(text)+`,"note":`+JSON(text)+`}`)))
	})
}

func FuzzPatch(f *testing.F) {
	f.Add("*** Begin Patch\n*** Add File: a\n+hi\n*** Update File: b\n*** Move to: c\n@@\n-x\n+y\n*** Delete File: d\n*** End Patch")
	f.Add("*** Begin Patch\r\n  *** Delete File: a b \r\n*** End Patch\r\n")
	f.Fuzz(func(t *testing.T, patch string) {
		patch = strings.ToValidUTF8(patch, "?")
		p := ofCodex(Tool("apply_patch", `{"command":`+JSON(patch)+`}`))
		checkFit(t.Fatalf, p)
		shown := map[string]bool{}
		for _, entry := range p.Target {
			shown[strings.TrimSpace(entry.Value.Raw)] = true
		}
		for line := range strings.Lines(patch) {
			for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
				if path, ok := strings.CutPrefix(strings.TrimSpace(line), header); ok && p.Card.Allowable && !shown[strings.TrimSpace(path)] {
					t.Fatalf("%q is not on the card", path)
				}
			}
		}
	})
}
