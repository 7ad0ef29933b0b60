package hookfile

import (
	"fmt"

	"github.com/tailscale/hujson"

	"approvalbot/internal/providers/userfile"
)

// CheckStrict names the first entry, whoever's it is, that is malformed under one
// of the Strict. The agent ignores the whole file for it.
func (f File) CheckStrict() error {
	data, err := userfile.Read(f.Path)
	if err != nil {
		return err
	}
	doc, err := parse(f.Path, data)
	if err != nil {
		return err
	}
	for _, event := range f.Strict {
		bad := firstMalformed(doc.tree.Find("/hooks/" + event))
		if bad != nil {
			return fmt.Errorf(`%s line %d: a malformed entry under hooks.%s makes the agent ignore the whole file; `+
				`remove it, or write it as {"hooks":[{"type":"command","command":"…"}]}`, f.Path, doc.line(bad.StartOffset), event)
		}
	}
	return nil
}

// firstMalformed returns the first part of an event's list that is not a group of handlers, or nil.
func firstMalformed(list *hujson.Value) *hujson.Value {
	if list == nil || list.Value.Kind() == 'n' {
		return nil
	}
	groups, ok := list.Value.(*hujson.Array)
	if !ok {
		return list
	}
	for _, group := range groups.Elements {
		handlers := handlersOf(&group)
		if handlers == nil {
			return &group
		}
		for _, handler := range handlers.Elements {
			if readHandler(&handler).malformed {
				return &handler
			}
		}
	}
	return nil
}
