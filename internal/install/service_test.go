package install

import (
	"encoding/xml"
	"slices"
	"testing"

	"approvalbot/internal/testkit"
)

func TestLaunchdArgumentsStayText(t *testing.T) {
	args := []string{"/Users/a b/100%/approvalbot", "--data-dir", `/x/</string><string>&"'`, "serve"}
	var plist struct {
		Args []string `xml:"dict>array>string"`
	}
	testkit.Check(xml.Unmarshal([]byte(testkit.Must(launchdText(service{args: args, log: "/x/<&"}))), &plist))
	if !slices.Equal(plist.Args, args) {
		t.Errorf("got %q, want %q", plist.Args, args)
	}
}
