package hookfile

import "github.com/tailscale/hujson"

// WithSetting returns the text of a JSON file with one top-level value set, and every other byte as it was.
func WithSetting(path string, data []byte, key string, value hujson.Literal) ([]byte, error) {
	doc, err := parse(path, data)
	if err != nil {
		return nil, err
	}
	if old := member(doc.root, key); old != nil {
		old.Value = value
	} else {
		doc.addMember(doc.root, key, 1, value)
	}
	return doc.bytes(), nil
}
