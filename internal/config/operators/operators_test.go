package operators_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"approvalbot/internal/config/operators"
	. "approvalbot/test/kit"
)

func paired(r operators.Roster) string { return operators.Format(Must(r.IDs()), " ") }

func invite(r operators.Roster) string {
	_, code, _ := strings.Cut(Must(r.Invite("bot")), "?start=")
	return code
}

func TestParse(t *testing.T) {
	for _, text := range []string{"7,8", "\uFEFF7\r\n8\r\n", `["7", '8']`, "7; 8 7"} {
		Equal(t, text, operators.Format(Must(operators.Parse(text)), " "), "7 8")
	}
	for text, want := range map[string]string{
		"0":        "not a user id",
		"@alice":   "a username can change hands",
		"1:SECRET": "expected numeric user ids",
	} {
		_, err := operators.Parse(text)
		Contains(t, fmt.Sprint(err), want)
		Lacks(t, fmt.Sprint(err), "SECRET")
	}
}

func TestAddAndRemove(t *testing.T) {
	r := operators.Roster{DataDir: TempDir(t)}
	Equal(t, "at first", paired(r), "")
	Check(r.Add(7, 8, 7))
	Contains(t, fmt.Sprint(r.Remove([]int64{7, 9})), "9 is not an operator; the operators are: 7, 8")
	Check(r.Remove([]int64{7}))
	Equal(t, "after a removal", paired(r), "8")
	r.Named = []int64{5}
	Equal(t, "named in the settings", paired(r), "5")
}

func TestOnlyTheLatestInvitationWorksAndOnlyOnce(t *testing.T) {
	r := operators.Roster{DataDir: TempDir(t)}
	earlier := invite(r)
	code := invite(r)
	Lacks(t, Read(r.DataDir, "invitation"), code)
	Equal(t, "an earlier code", r.Redeem(earlier, 6), operators.ErrNotInvited)
	named := operators.Roster{DataDir: r.DataDir, Named: []int64{5}}
	Equal(t, "with named operators", named.Redeem(code, 6), operators.ErrNotInvited)
	Equal(t, "the code", r.Redeem(code, 7), nil)
	Equal(t, "the code again", r.Redeem(code, 8), operators.ErrNotInvited)
	Equal(t, "operators", paired(r), "7")
}

func TestInvitationExpires(t *testing.T) {
	r := operators.Roster{DataDir: TempDir(t)}
	synctest.Test(t, func(t *testing.T) {
		code := invite(r)
		time.Sleep(operators.InvitationLife)
		Equal(t, "expired", errors.Is(r.Redeem(code, 7), operators.ErrExpired), true)
		Equal(t, "operators", paired(r), "")
		Equal(t, "still invited", r.Invited(), false)
	})
}

func TestAnUnreadableFileAdmitsNobodyAndSaysWhy(t *testing.T) {
	r := operators.Roster{DataDir: TempDir(t)}
	for content, want := range map[string]string{
		"7\r\n@alice\r\n":            `operators line 2: "@alice" is not a numeric user id`,
		"7\n\n// 8\n":                "operators line 3: \"//\" is not a numeric user id",
		strings.Repeat("7\n", 1<<20): "larger than 1 MiB",
	} {
		Write(filepath.Join(r.DataDir, "operators"), content)
		ids, err := r.IDs()
		Equal(t, "operators", len(ids), 0)
		Contains(t, fmt.Sprint(err), want)
	}
}

func TestWhatMayBeOneNumberAdmitsNobody(t *testing.T) {
	r := operators.Roster{DataDir: TempDir(t)}
	for text, want := range map[string]string{
		"123 456 789":           "write 123456789 for one, or 123, 456, 789 for several",
		"7123456789, 1,234,567": "write 1234567 for one",
		"123\u00a0456\u202f789": "ambiguous",
		"123\t456  789":         "ambiguous",
		"123'456'789":           "ambiguous",
		"111,111":               "ambiguous",
		"12,34,56,789":          "ambiguous",
		"12 34 56 78 90":        "ambiguous",
		"1234 567 890":          "ambiguous",
		"+4915123456789":        "phone number",
		"015123456789":          "phone number",
		"123.456.789":           "not a numeric user id",
	} {
		Write(filepath.Join(r.DataDir, "operators"), "1001\n"+text)
		ids, err := r.IDs()
		Equal(t, text, len(ids), 0)
		Contains(t, fmt.Sprint(err), "operators line 2", want)
	}
	for _, text := range []string{"123, 456, 789", "123\n456\n789", "123456789 987654321,1001", `["123","456","789"]`} {
		Equal(t, text, len(Must(operators.Parse(text))), 3)
	}
}
