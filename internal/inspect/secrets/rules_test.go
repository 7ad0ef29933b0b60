package secrets

import (
	"testing"

	"github.com/zricethezav/gitleaks/v8/config"
)

func TestTheCopiedRulesAreGitleaksOwn(t *testing.T) {
	if vendorRules != config.DefaultConfig {
		t.Error("copy config/gitleaks.toml and LICENSE from the gitleaks module into the folder gitleaks")
	}
}
