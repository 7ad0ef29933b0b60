package hook

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"approvalbot/internal/action"
	"approvalbot/internal/config"
	"approvalbot/internal/inspect/ruling"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/safefile"
)

// marksFolder holds a mark for each prompt that the guard has raised, since the agent's
// request does not say so. A mark holds the ruling, and can only add to what is asked.
const marksFolder = "held"

func markName(a *action.Action) string {
	return hex.EncodeToString(action.Digest(fmt.Appendf(nil, "%q %q %q %x", a.Provider.Name, a.Session, a.Agent, a.Call)))
}

// leaveMark also removes the marks that no request has come for.
func leaveMark(dataDir, name string, r ruling.Ruling) error {
	dir, err := safefile.Open(filepath.Join(dataDir, marksFolder), safefile.Options{Create: true})
	if err != nil {
		return err
	}
	defer dir.Close()
	names, _ := dir.Names() // the next call tries again
	for _, old := range names {
		if info, err := os.Lstat(dir.Path(old)); err == nil && time.Since(info.ModTime()) > config.MaxTimeout {
			_ = dir.Remove(old)
		}
	}
	encoded, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return dir.Write(name, encoded)
}

// takeMark returns the ruling behind a request, or nil if the guard did not raise it.
func takeMark(h *agent.Hook, dataDir string, payload []byte) *ruling.Ruling {
	dir, err := safefile.Open(filepath.Join(dataDir, marksFolder), safefile.Options{})
	if err != nil {
		return nil
	}
	defer dir.Close()
	in, err := h.Read(payload)
	if err != nil || in.Action == nil {
		return nil
	}
	name := markName(in.Action)
	encoded, err := dir.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	_ = dir.Remove(name) // one that stays is pruned
	var r ruling.Ruling
	if json.Unmarshal(encoded, &r) != nil || r.Verdict != ruling.Ask {
		r = ruling.Failed()
	}
	return &r
}
