package hub

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/config/admission"
	"approvalbot/internal/safefile"
	"approvalbot/test/kit"
)

func TestADroppedNameGetsNoRelay(t *testing.T) {
	for _, file := range []string{"db\nlaptop\n", "\uFEFFlaptop\r\n\r\n db ", "laptop\nlaptop\ndb"} {
		dir := kit.TempDir(t)
		kit.Check(safefile.WriteFile(dir, "dropped-hosts", []byte(file)))
		kit.Equal(t, "names", fmt.Sprint(kit.Must(admission.Dropped(dir))), "[db laptop]")
		kit.Equal(t, "relay", Relay(dir, "laptop", nil, nil), admission.ErrDropped)
		kit.Equal(t, "another name", admission.Check(dir, "lap"), nil)
	}
}

func TestAnUnsafeListAdmitsNobody(t *testing.T) {
	dir := kit.TempDir(t)
	kit.Check(admission.SetDropped(dir, nil))
	kit.Check(os.Chmod(filepath.Join(dir, "dropped-hosts"), 0o666))
	kit.Contains(t, fmt.Sprint(admission.Check(dir, "laptop")), "cannot read")
}

func TestOnlyAPlainReleaseIsPassedOn(t *testing.T) {
	const plain = "v1.2.0-0.20260101-a8e411d+dirty"
	for claimed, want := range map[string]string{plain: plain, "1\x1b[2J1": "", "1\ndb 2": "", strings.Repeat("1", 65): ""} {
		kit.Equal(t, claimed, plainRelease(claimed), want)
	}
}
