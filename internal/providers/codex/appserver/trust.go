package appserver

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Hook is an entry of the user's own hooks, as Codex sees it.
type Hook struct {
	Key     string `json:"key"` // its file and position
	Command string `json:"command"`
	Source  string `json:"source"`
	Hash    string `json:"currentHash"`
	Trust   string `json:"trustStatus"`
	Enabled bool   `json:"enabled"`
}

// Trusted reports whether Codex has the entry, as it stands, on record.
func (h Hook) Trusted() bool { return h.Trust == "trusted" }

// once makes one call to an app-server of its own.
func once[Params any](ctx context.Context, codexHome, method string, params Params) (jsontext.Value, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	server := exec.CommandContext(ctx, "codex", "app-server")
	server.Env = append(os.Environ(), "CODEX_HOME="+codexHome)
	server.Dir = "/"
	in, inErr := server.StdinPipe()
	out, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		return nil, errors.New("codex is not on PATH")
	}
	stopWatching := context.AfterFunc(ctx, func() { _ = out.Close() }) // npm's wrapper leaves its child holding the pipe
	defer stopWatching()
	defer func() {
		_ = in.Close()
		_ = server.Wait()
	}()
	lines := bufio.NewReader(out)
	p := &peer{
		read: func(context.Context) ([]byte, error) { return lines.ReadBytes('\n') },
		write: func(_ context.Context, data []byte) error {
			_, err := in.Write(append(data, '\n'))
			return err
		},
	}
	if p.initialize(ctx) != nil {
		return nil, errors.New("codex app-server did not start")
	}
	return await(ctx, p, method, params)
}

// A Listing is what Codex has loaded of the user's own hooks.
type Listing struct {
	Hooks    []Hook   `json:"hooks"`
	Warnings []string `json:"warnings"` // about what it could not load
}

// ListHooks asks Codex for the user's own hooks, as a session in dir would have them.
func ListHooks(ctx context.Context, codexHome, dir string) (Listing, error) {
	type params struct {
		Dirs []string `json:"cwds"`
	}
	var listed struct {
		Data []Listing `json:"data"`
	}
	result, err := once(ctx, codexHome, "hooks/list", params{Dirs: []string{dir}})
	if err == nil {
		err = json.Unmarshal(result, &listed)
	}
	if err != nil || len(listed.Data) == 0 {
		return Listing{}, err
	}
	listing := listed.Data[0]
	listing.Hooks = slices.DeleteFunc(listing.Hooks, func(h Hook) bool { return h.Source != "user" })
	return listing, nil
}

// SetTrust has Codex add or remove its records of hooks. It edits its own file, and keeps the rest.
func SetTrust(ctx context.Context, codexHome string, hooks []Hook, trusted bool) error {
	type record struct {
		Hash string `json:"trusted_hash"`
	}
	type edit struct {
		Key      string  `json:"keyPath"`
		Strategy string  `json:"mergeStrategy"`
		Value    *record `json:"value"` // null removes the key
	}
	var params struct {
		Edits []edit `json:"edits"`
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	for _, h := range hooks {
		e := edit{Key: fmt.Sprintf(`hooks.state."%s"`, escape.Replace(h.Key)), Strategy: "replace"}
		if trusted {
			e.Value = &record{Hash: h.Hash}
		}
		params.Edits = append(params.Edits, e)
	}
	_, err := once(ctx, codexHome, "config/batchWrite", params)
	return err
}
