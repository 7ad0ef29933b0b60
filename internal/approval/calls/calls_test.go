package calls

import (
	"testing"

	"approvalbot/internal/fingerprint"
	"approvalbot/test/kit"
)

func TestTwinCallsEndTheirOwnRequests(t *testing.T) {
	what := fingerprint.Keyed{1}
	event := func(id byte) *Call { return &Call{What: what, ID: fingerprint.Keyed{id}} }
	first, second := fingerprint.ID{1}, fingerprint.ID{2}

	var announced List
	announced.Start(event(1))
	announced.Start(event(2))
	announced.Claim(Turn{}, what, first)
	announced.Claim(Turn{}, what, second)
	kit.Equal(t, "the later call's request", announced.End(event(2)), second)
	kit.Equal(t, "the earlier call's request", announced.End(event(1)), first)

	var askedFirst List
	askedFirst.Claim(Turn{}, what, first)
	askedFirst.Claim(Turn{}, what, second)
	askedFirst.Release(first, true)
	kit.Equal(t, "the end of an allowed call", askedFirst.End(event(1)), fingerprint.ID{})
	kit.Equal(t, "the end of its twin", askedFirst.End(event(2)), second)
}
