package argv_test

import (
	"fmt"
	"testing"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/action"
	"approvalbot/internal/approval"
	"approvalbot/internal/providers/argv"
	"approvalbot/internal/render"
	. "approvalbot/test/kit"
	"approvalbot/test/kit/requests"
)

func read(r argv.Request) *approval.Request {
	r.Nonce = "n1"
	r.Args = [][]byte{[]byte("echo"), []byte("two words")}
	return requests.Bare(argv.Read(Must(json.Marshal(r))))
}

func TestCards(t *testing.T) {
	for want, r := range map[string]argv.Request{
		"Program: /bin/echo":     {Program: []byte("/bin/echo")},
		"User: dev":              {User: "dev"},
		"Over SSH to: build":     {SSH: "build"},
		"cannot be pinned":       {SSH: "build"},
		"Its stdin is passed on": {Stdin: true},
	} {
		card := render.NewCard(read(r).Snapshot, render.Heading{})
		Contains(t, card.Text.String(), "A script wants to run a command", "echo 'two words'", want)
	}
}

func TestReadRefusesOtherPayloads(t *testing.T) {
	for _, payload := range []string{
		``,
		`{"nonce":"n"}`,
		`{"args":["bHM="]}`,
		`{"nonce":"n","args":["bHM="],"unknown":true}`,
	} {
		_, err := argv.Read([]byte(payload))
		Contains(t, fmt.Sprint(err), "no request of exec")
	}
}

func TestAnswerWithNoGrantOnlySaysWhy(t *testing.T) {
	for ending, why := range map[action.Ending]string{
		action.Denied:      "Denied from Telegram.",
		action.TimedOut:    action.TimedOut.Error(),
		action.AllowedOnce: action.AllowedOnce.Error(),
	} {
		reply := argv.Answer(requests.Told(read(argv.Request{}), approval.Result{Ending: ending}))
		Equal(t, "reply", string(reply), `{"why":`+JSON(why)+`}`)
	}
}
