package providers_test

import (
	"slices"
	"testing"

	"approvalbot/internal/providers"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/wire"
)

func TestEachKindOfConnectionHasOneOwner(t *testing.T) {
	kinds := []wire.Kind{"", wire.Exec, wire.Status, wire.Relay}
	claim := func(a agent.Agent, kind wire.Kind) {
		if slices.Contains(kinds, kind) {
			t.Errorf("%s: the kind %q is taken", a.Name, kind)
		}
		kinds = append(kinds, kind)
	}
	for _, a := range providers.Agents() {
		for _, c := range a.Connections {
			claim(a, c.Kind)
		}
		if a.Attachment != nil {
			claim(a, a.Attachment.Kind)
		}
	}
}

func TestDescriptorsAreWhole(t *testing.T) {
	for _, a := range providers.Agents() {
		if slices.Contains([]string{a.Name, a.Title, a.CardTitle}, "") {
			t.Errorf("%q lacks a name or a title", a.Name)
		}
		for _, c := range a.Connections {
			if c.Read == nil || c.Reply == nil {
				t.Errorf("%s cannot be read, or replied to", c.Kind)
			}
			if c.YieldsToAttachment && a.Attachment == nil {
				t.Errorf("%s yields to an attachment that %s lacks", c.Kind, a.Name)
			}
		}
	}
	for _, a := range providers.Hooked() {
		if !slices.ContainsFunc(a.Connections, func(c agent.Connection) bool { return c.Kind == a.Hook.Kind }) {
			t.Errorf("no connection of %s takes its hook's payloads", a.Name)
		}
	}
}
