package survey

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/inspect/project"
)

// Encoded returns the context of a subject as it goes to the daemon.
func Encoded(subject project.Subject) []byte { return Encode(Gather(subject)) }

// Encode returns a context as it goes to the daemon.
func Encode(found project.Context) []byte {
	encoded, _ := json.Marshal(found, jsontext.AllowInvalidUTF8(true)) // plain data always encodes
	return encoded
}
