package kit

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property from a fixed seed. The flags -rapid.seed and
// -rapid.checks choose another run.
func Property(t *testing.T, checks string, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": checks, "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			Check(f.Value.Set(value))
			defer func() { Check(f.Value.Set(f.DefValue)) }()
		}
	}
	rapid.Check(t, property)
}
