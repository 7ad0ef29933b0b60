package chat

import (
	"testing"

	"approvalbot/test/kit"
)

func TestAHostMayStandBeforeOrAfterATime(t *testing.T) {
	hosts := []string{"DB", "db", "laptop"}
	for argument, want := range map[string]string{
		"":                "|",
		"2 hours":         "|2 hours",
		"Laptop":          "laptop|",
		"laptop  2 hours": "laptop|2 hours",
		"45m db":          "db|45m",
		"desktop 2h":      "|desktop 2h",
	} {
		host, rest := cutHost(argument, hosts)
		kit.Equal(t, argument, host+"|"+rest, want)
	}
}
