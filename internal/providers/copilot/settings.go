package copilot

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"

	"approvalbot/internal/inspect/bom"
	"approvalbot/internal/providers/agent"
	"approvalbot/internal/providers/hookfile"
	"approvalbot/internal/providers/userfile"
)

// userSettings is what matters to us in Copilot's settings.json.
type userSettings struct {
	Experimental bool   `json:"experimental"`
	Mode         string `json:"defaultPermissionMode"`

	path string
	data []byte
}

func readSettings(home string) (userSettings, error) {
	path := filepath.Join(home, "settings.json")
	s, data, err := readFile[userSettings](path)
	s.path = path
	s.data = data
	return s, err
}

// withExperimental returns the change that turns experimental mode on.
func (s userSettings) withExperimental() (agent.Change, error) {
	after, err := hookfile.WithSetting(s.path, s.data, "experimental", hujson.Bool(true))
	return agent.Change{Path: s.path, Before: s.data, After: after, Backup: userfile.BackupOf(s.path, "install")}, err
}

// savedApprovals is Copilot's permissions-config.json: what the user always allows, by repository or folder.
type savedApprovals struct {
	Locations map[string]struct {
		Approvals []savedApproval `json:"tool_approvals"`
	} `json:"locations"`
}

type savedApproval struct {
	Kind      string `json:"kind"`
	Extension string `json:"extensionName"`
}

// countConsents returns in how many places our extension may see prompts without asking first.
func countConsents(home string) (int, error) {
	saved, _, err := readFile[savedApprovals](filepath.Join(home, "permissions-config.json"))
	consent := savedApproval{Kind: "extension-permission-access", Extension: "user:approvalbot"}
	count := 0
	for _, location := range saved.Locations {
		if slices.Contains(location.Approvals, consent) {
			count++
		}
	}
	return count, err
}

// readFile reads one of Copilot's files, which may be missing or hold comments.
func readFile[T userSettings | savedApprovals](path string) (value T, data []byte, err error) {
	data, err = userfile.Read(path)
	text := bytes.TrimSpace(bom.Trim(data))
	if err != nil || len(text) == 0 {
		return value, data, err
	}
	standard, err := hujson.Standardize(slices.Concat(text, []byte("\n")))
	if err == nil {
		err = json.Unmarshal(standard, &value)
	}
	if err != nil {
		return value, data, fmt.Errorf("%s cannot be read (%w); repair it", path, err)
	}
	return value, data, nil
}
