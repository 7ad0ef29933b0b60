package survey

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"approvalbot/internal/inspect/project"
	"approvalbot/internal/wire"
)

// Encoded returns the context of a subject as it goes to the daemon.
func Encoded(subject project.Subject) []byte { return Encode(Gather(subject)) }

// Encode returns a context as it goes to the daemon. Of one that is larger
// than wire.MaxContext, it leaves out the least useful parts until it fits.
func Encode(found project.Context) []byte {
	encoded := marshal(found)
	for _, shed := range []func(*project.Context){shedFileBodies, shedPaths, shedScriptBodies, shedLists} {
		if len(encoded) <= wire.MaxContext {
			break
		}
		shed(&found)
		encoded = marshal(found)
	}
	return encoded
}

func marshal(found project.Context) []byte {
	encoded, _ := json.Marshal(found, jsontext.AllowInvalidUTF8(true)) // plain data always encodes
	return encoded
}

func shedFileBodies(found *project.Context) {
	found.Files = slices.Clone(found.Files)
	for i := range found.Files {
		found.Files[i].Body = ""
		found.Files[i].Read = false
	}
}

func shedPaths(found *project.Context) { found.Paths = nil }

func shedScriptBodies(found *project.Context) {
	found.Scripts = slices.Clone(found.Scripts)
	for i := range found.Scripts {
		found.Scripts[i].Body = ""
	}
}

func shedLists(found *project.Context) {
	*found = project.Context{Directory: found.Directory, Root: found.Root, Branch: found.Branch, Home: found.Home, Caller: found.Caller}
}
