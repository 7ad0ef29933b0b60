package install

import (
	"encoding/xml"
	"slices"
	"testing"

	"approvalbot/test/kit"
)

func TestLaunchdArgumentsStayText(t *testing.T) {
	args := []string{"/Users/a b/100%/approvalbot", "--data-dir", `/x/</string><string>&"'`, "serve"}
	var plist struct {
		Args []string `xml:"dict>array>string"`
	}
	kit.Check(xml.Unmarshal([]byte(kit.Must(launchdText(service{args: args, log: "/x/<&"}))), &plist))
	if !slices.Equal(plist.Args, args) {
		t.Errorf("got %q, want %q", plist.Args, args)
	}
}
