package programs

import (
	"strings"
	"testing"
)

// spell writes a call as: verb:name, option, =value, [operand], and "> " before a wrapped command.
func spell(call Call) string {
	var words []string
	for _, part := range call.Parts {
		switch part.Role {
		case VerbName:
			words = append(words, "verb:"+part.Text)
		case OptionValue:
			words = append(words, "="+part.Text)
		case Operand:
			words = append(words, "["+part.Text+"]")
		case Option, EndOfOptions:
			words = append(words, part.Text)
		}
	}
	if call.End < len(call.Args) {
		words = append(words, ">")
		words = append(words, call.Args[call.End:]...)
	}
	return strings.Join(words, " ")
}

func TestMatch(t *testing.T) {
	for _, test := range []struct{ command, want string }{
		{"unlisted -ab --size=3 file", "-a -b --size =3 [file]"},
		{"rm -- -f", "-- [-f]"},
		{"git -C push status", "-C =push verb:status"},
		{"git stash drop", "verb:stash verb:drop"},
		{"ssh -vp22 host ls -l", "-v -p =22 [host] > ls -l"},
		{"ssh -p", "-p"},
		{"mysql -p shop", "-p [shop]"},
		{"mongo -p --quiet", "-p --quiet"},
		{"bash -oc pipefail ls", "-o -c =pipefail [ls]"},
		{"python3 app.py -c x", "[app.py] [-c] [x]"},
		{"find . -delete", "[.] -delete"},
		{"java --jar app.jar", "-jar =app.jar"},
		{"screen -X stuff ls", "-X verb:stuff > ls"},
		{"timeout -s KILL 5 make", "-s =KILL [5] > make"},
		{"command -v rm", "-v [rm]"},
		{"docker run -e A=1 alpine ls", "verb:run -e =A=1 [alpine] > ls"},
		{"kubectl exec web -- ls", "verb:exec [web] -- > ls"},
	} {
		if got := spell(Match(strings.Fields(test.command))); got != test.want {
			t.Errorf("%s: got %q, want %q", test.command, got, test.want)
		}
	}
}

func TestEffects(t *testing.T) {
	for _, test := range []struct {
		command string
		want    Effects
	}{
		{"git push origin main", Network | Publishes},
		{"git push --force-with-lease", Network | Publishes | Destructive},
		{"git checkout -tf main", Destructive},
		{"git checkout -bfix", 0},
		{"git -- reset --hard", Destructive},
		{"git reset -- file --hard", 0},
		{"git clean -fd", Destructive},
		{"git clean -fdn", 0},
		{"docker compose down", 0},
		{"docker compose down -v", Destructive},
		{"uv pip install flask", Installs | Network},
		{"uv help sync", 0},
		{"python3 -m pip install flask", Installs | Network},
		{"redis-cli flushall", Destructive},
	} {
		call := Match(strings.Fields(test.command))
		if got := call.Effects(); got != test.want {
			t.Errorf("%s: got effects %05b, want %05b", test.command, got, test.want)
		}
	}
}
