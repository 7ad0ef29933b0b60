package safefile

import "testing"

func TestOnlyAGroupOfOneIsPrivate(t *testing.T) {
	const ann = "ann:x:1000:1000::/home/ann:/bin/sh\n"
	for _, c := range []struct {
		name, users, groups string
		want                bool
	}{
		{"her own", ann, "ann:x:1000:\n", true},
		{"she is listed", ann, "ann:x:1000:ann\n", true},
		{"a guest is listed", ann, "ann:x:1000:ann,bob\n", false},
		{"another's primary group", ann + "bob:x:1001:1000::/:/bin/sh\n", "ann:x:1000:\n", false},
		{"a second name for it", ann, "ann:x:1000:\nteam:x:1000:bob\n", false},
		{"a common name", ann, "users:x:1000:\n", false},
		{"someone else's own", "bob:x:1001:1000::/:/bin/sh\n", "bob:x:1000:\n", false},
		{"not in the files", "", "", false},
	} {
		if got := isPrivateGroup(c.users, c.groups, "1000", "1000"); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
