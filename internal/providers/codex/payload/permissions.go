package payload

import (
	"slices"

	"approvalbot/internal/inspect/risk"
	"approvalbot/internal/inspect/strictjson"
	"approvalbot/internal/snapshot"
)

// withoutDefaults drops the members that ask for nothing.
func withoutDefaults(o strictjson.Object) strictjson.Object {
	return slices.DeleteFunc(slices.Clone(o), func(m strictjson.Member) bool {
		return m.Value.IsNull() || (m.Name == "environmentId" || m.Name == "environment_id") && m.Value.Text() == "local"
	})
}

// describePermissions shows a permission set. Whatever has a shape that is not
// known here is shown as it came.
func describePermissions(b *snapshot.Builder, permissions strictjson.Value) {
	if permissions.IsNull() {
		return
	}
	b.Hint(risk.SandboxEscape)
	asItCame := func(name string, v strictjson.Value) { b.Arguments(strictjson.Object{{Name: name, Value: v}}) }
	if !permissions.IsObject() {
		asItCame("permissions", permissions)
	}
	for _, m := range withoutDefaults(permissions.Members()) {
		switch {
		case m.Name == "network" && string(m.Value.Canonical()) == `{"enabled":true}`:
			b.Address("Network access to", "any host")
		case m.Name == "network":
			b.Hint(risk.Network)
			asItCame(m.Name, m.Value)
		case m.Name == "fileSystem" && m.Value.IsObject():
			seen := map[[2]string]bool{} // Codex lists each path twice
			for _, list := range withoutDefaults(m.Value.Members()) {
				if !list.Value.IsArray() {
					asItCame(list.Name, list.Value)
				}
				for item := range list.Value.Items() {
					switch access, path := fileAccess(list.Name, item); {
					case access == "":
						asItCame(list.Name, item)
					case !seen[[2]string{access, path}]:
						seen[[2]string{access, path}] = true
						b.Path(access, path)
					}
				}
			}
		default:
			asItCame(m.Name, m.Value)
		}
	}
}

// fileAccess reads a plain path in a read or write list, or an entry for one.
func fileAccess(list string, item strictjson.Value) (label, path string) {
	if entry := item.Members(); list == "entries" && len(entry) == 2 {
		where := entry.Get("path").Members()
		if len(where) != 2 || where.Get("type").Text() != "path" {
			return "", ""
		}
		list, item = entry.Get("access").Text(), where.Get("path")
	}
	switch {
	case item.IsString() && list == "read":
		return "Read access to", item.Text()
	case item.IsString() && list == "write":
		return "Write access to", item.Text()
	}
	return "", ""
}
