package payload

import (
	"slices"

	"approvalbot/internal/action"
	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/strictjson"
)

// withoutDefaults drops the members that ask for nothing.
func withoutDefaults(o strictjson.Object) strictjson.Object {
	return slices.DeleteFunc(slices.Clone(o), func(m strictjson.Member) bool {
		isEnvironment := m.Name == "environmentId" || m.Name == "environment_id"
		isLocal := isEnvironment && m.Value.Text() == "local"
		return m.Value.IsNull() || isLocal
	})
}

// describePermissions shows a permission set. Whatever has a shape that is not
// known here is shown as it came.
func describePermissions(b *action.Action, permissions strictjson.Value) {
	if permissions.IsNull() {
		return
	}
	b.Hint(risk.SandboxEscape)
	if !permissions.IsObject() {
		showRaw(b, "permissions", permissions)
	}
	for _, m := range withoutDefaults(permissions.Members()) {
		switch {
		case m.Name == "network" && string(m.Value.Canonical()) == `{"enabled":true}`:
			b.Address("Network access to", "any host")
		case m.Name == "network":
			b.Hint(risk.Network)
			showRaw(b, m.Name, m.Value)
		case m.Name == "fileSystem" && m.Value.IsObject():
			describeFileSystem(b, m.Value.Members())
		default:
			showRaw(b, m.Name, m.Value)
		}
	}
}

func showRaw(b *action.Action, name string, v strictjson.Value) {
	b.Arguments(strictjson.Object{{Name: name, Value: v}})
}

func describeFileSystem(b *action.Action, lists strictjson.Object) {
	seen := map[fileAccess]bool{} // Codex lists each path twice
	for _, list := range withoutDefaults(lists) {
		if !list.Value.IsArray() {
			showRaw(b, list.Name, list.Value)
		}
		for item := range list.Value.Items() {
			access, ok := readFileAccess(list.Name, item)
			switch {
			case !ok:
				showRaw(b, list.Name, item)
			case !seen[access]:
				seen[access] = true
				b.Path(access.label, access.path)
			}
		}
	}
}

type fileAccess struct{ label, path string }

// readFileAccess reads a plain path in a read or write list, or an entry for one.
func readFileAccess(list string, item strictjson.Value) (fileAccess, bool) {
	mode := list
	path := item
	entry := item.Members()
	if list == "entries" && len(entry) == 2 {
		where := entry.Get("path").Members()
		if len(where) != 2 || where.Get("type").Text() != "path" {
			return fileAccess{}, false
		}
		mode = entry.Get("access").Text()
		path = where.Get("path")
	}
	switch {
	case path.IsString() && mode == "read":
		return fileAccess{label: "Read access to", path: path.Text()}, true
	case path.IsString() && mode == "write":
		return fileAccess{label: "Write access to", path: path.Text()}, true
	}
	return fileAccess{}, false
}
