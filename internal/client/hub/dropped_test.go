package hub

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/safefile"
	"approvalbot/test/kit"
)

func TestADroppedNameGetsNoRelay(t *testing.T) {
	for _, file := range []string{"db\nlaptop\n", "\uFEFFlaptop\r\n\r\n db ", "laptop\nlaptop\ndb"} {
		dir := kit.TempDir(t)
		kit.Check(safefile.WriteFile(dir, droppedName, []byte(file)))
		kit.Equal(t, "names", fmt.Sprint(kit.Must(Dropped(dir))), "[db laptop]")
		kit.Equal(t, "relay", Relay(dir, "laptop", nil, nil), ErrDropped)
		kit.Equal(t, "another name", CheckAdmitted(dir, "lap"), nil)
	}
}

func TestAnUnsafeListAdmitsNobody(t *testing.T) {
	dir := kit.TempDir(t)
	kit.Check(SetDropped(dir, nil))
	kit.Check(os.Chmod(filepath.Join(dir, droppedName), 0o666))
	kit.Contains(t, fmt.Sprint(CheckAdmitted(dir, "laptop")), "cannot read")
}

func TestOnlyAPlainReleaseIsPassedOn(t *testing.T) {
	const plain = "v1.2.0-0.20260101-a8e411d+dirty"
	for claimed, want := range map[string]string{plain: plain, "1\x1b[2J1": "", "1\ndb 2": "", strings.Repeat("1", 65): ""} {
		kit.Equal(t, claimed, plainRelease(claimed), want)
	}
}
