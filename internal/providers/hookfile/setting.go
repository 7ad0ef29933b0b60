package hookfile

import "github.com/tailscale/hujson"

// WithSetting returns the text of a JSON file with one value set, and every other byte as it was.
// The keys lead to the value from the top; objects on the way are added if they are missing.
func WithSetting(path string, data []byte, keys []string, value hujson.Literal) ([]byte, error) {
	doc, err := parse(path, data)
	if err != nil {
		return nil, err
	}
	object := doc.root
	last := len(keys) - 1
	for i, key := range keys[:last] {
		object, err = container(doc, object, key, i+1, &hujson.Object{})
		if err != nil {
			return nil, err
		}
	}
	if old := member(object, keys[last]); old != nil {
		old.Value = value
	} else {
		doc.addMember(object, keys[last], len(keys), value)
	}
	return doc.bytes(), nil
}
