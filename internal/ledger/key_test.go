package ledger_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"approvalbot/internal/ledger"
	. "approvalbot/test/kit"
)

func TestAChainGoesOnOnlyUnderItsKey(t *testing.T) {
	other := TempDir(t)
	grow(t, other, ledger.Options{}, 1)
	for _, c := range []struct{ removed, replaced, damaged, want string }{
		{removed: "audit.key", want: "is missing"},
		{removed: "audit.key audit.head", want: "is missing"},
		{removed: "audit.key audit.head approval-audit/approval-audit.jsonl", want: "is missing"},
		{removed: "audit.key approval-audit", want: "is missing"},
		{damaged: "audit.key", want: "is not a key"},
		{replaced: "audit.key", want: "is not the key"},
		{replaced: "audit.key audit.head", want: "is not the key"},
		{replaced: "audit.key", removed: "audit.head", want: "is not the key"},
		{replaced: "audit.key", removed: "approval-audit", want: "is not the key"},
		{damaged: "audit.head", want: "<nil>"},
		{removed: "approval-audit", want: "<nil>"},
		{removed: "audit.key audit.head approval-audit", want: "<nil>"},
	} {
		dir := TempDir(t)
		grow(t, dir, ledger.Options{SegmentSize: 4096}, 5)
		for name := range strings.FieldsSeq(c.removed) {
			Check(os.RemoveAll(filepath.Join(dir, name)))
		}
		for name := range strings.FieldsSeq(c.replaced) {
			Write(filepath.Join(dir, name), Read(other, name))
		}
		if c.damaged != "" {
			Write(filepath.Join(dir, c.damaged), "junk")
		}
		before, _ := os.ReadFile(filepath.Join(dir, "audit.head"))
		_, err := ledger.EnsureKey(dir)
		Contains(t, fmt.Sprintf("%s, %s, %s: %v", c.removed, c.replaced, c.damaged, err), c.want)
		if err != nil {
			after, _ := os.ReadFile(filepath.Join(dir, "audit.head"))
			Equal(t, "the head", string(after), string(before))
		}
	}
}

func TestACrashWhileTheKeyIsMadeLosesNothing(t *testing.T) {
	dir := TempDir(t)
	Must(ledger.EnsureKey(dir))
	Check(os.Remove(filepath.Join(dir, "audit.key")))
	grow(t, dir, ledger.Options{}, 1)
	Equal(t, "fault", verify(dir).Fault, "")
}
