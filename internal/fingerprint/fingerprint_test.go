package fingerprint_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"testing"

	"approvalbot/internal/fingerprint"
	. "approvalbot/test/kit"
)

// Stored ledgers depend on this exact framing.
func TestSumIsAnHMACOfLengthPrefixedParts(t *testing.T) {
	secret := [fingerprint.KeySize]byte{1, 2, 3}
	mac := hmac.New(sha256.New, secret[:])
	mac.Write([]byte("\x00\x00\x00\x00\x00\x00\x00\x03row" + "\x00\x00\x00\x00\x00\x00\x00\x02ab"))
	want := fmt.Sprintf("hmac-sha256:%x", mac.Sum(nil))
	Equal(t, "Sum", fingerprint.KeyOf(secret).Sum("row", []byte("ab")).String(), want)
	Equal(t, "Ref", fingerprint.KeyOf(secret).Ref("row", "ab").String(), want)
}

func TestDifferentInputsNeverAgree(t *testing.T) {
	key := fingerprint.NewKey()
	for name, other := range map[string]fingerprint.Keyed{
		"another key":     fingerprint.NewKey().Ref("p", "ab", "c"),
		"another purpose": key.Ref("q", "ab", "c"),
		"another split":   key.Ref("p", "a", "bc"),
		"an empty part":   key.Ref("p", "ab", "c", ""),
	} {
		Equal(t, name, key.Ref("p", "ab", "c").Equal(other), false)
	}
}

func TestKeyCannotBePrinted(t *testing.T) {
	key := fingerprint.KeyOf([fingerprint.KeySize]byte(bytes.Repeat([]byte("S"), fingerprint.KeySize)))
	Lacks(t, fmt.Sprintf("%v %+v %#v", key, key, key), "SSS", "83 83", "0x53, 0x53")
}

func TestTokenBindsEveryPart(t *testing.T) {
	key := fingerprint.NewKey()
	id := fingerprint.NewID()
	request := key.Ref("request", "ls")
	display := fingerprint.OfText("ls")
	token := key.Token(id, request, display, "allow")
	Equal(t, "length", len(token), 59)
	Equal(t, "the same parts", fingerprint.SameToken(token, key.Token(id, request, display, "allow")), true)
	for name, other := range map[string]string{
		"key":     fingerprint.NewKey().Token(id, request, display, "allow"),
		"id":      key.Token(fingerprint.NewID(), request, display, "allow"),
		"request": key.Token(id, key.Ref("request", "rm"), display, "allow"),
		"display": key.Token(id, request, fingerprint.OfText("rm"), "allow"),
		"action":  key.Token(id, request, display, "deny"),
	} {
		Equal(t, "another "+name, fingerprint.SameToken(token, other), false)
	}
	claimed, _ := fingerprint.TokenID(token)
	Equal(t, "id", claimed, id)
	for _, malformed := range []string{"", token[:58], token + "A", "!" + token[1:]} {
		_, ok := fingerprint.TokenID(malformed)
		Equal(t, malformed, ok, false)
	}
}
