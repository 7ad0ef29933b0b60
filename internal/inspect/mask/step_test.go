package mask_test

import (
	"slices"
	"strings"
	"testing"

	"approvalbot/internal/inspect/mask"
)

func TestAStepIsMaskedByWhatItRuns(t *testing.T) {
	const secret = "Quince47Harbor"
	for _, row := range []struct{ text, runs string }{
		{"DB_PASSWORD=• ./x", "DB_PASSWORD=• ./x --password •"},
		{"$(Q)DB_PASSWORD=• ./x", "DB_PASSWORD=• ./x"},
		{"@-DB_PASSWORD=• ./x\n@echo $$HOME", "DB_PASSWORD=• ./x\necho $HOME"},
		{"$(DB) -uroot -p•", "mysql -uroot -p•"},
		{"$(MYSQL) -uroot -p•", "${MYSQL} -uroot -p•"},
		{"$(Q)$(MYSQL_BIN) -uroot -p•", "${MYSQL_BIN} -uroot -p•"},
		{"@cd db && $(CURL) -u bob:• $(URL)", "cd db && ${CURL} -u bob:• ${URL}"},
		{"@cd db && $(CURL) -u bob:• $(URL)", "cd db && curl -u bob:• x.example"},
		{"@mysql -p$(PASSWORD)", "mysql -p•"},
		{"@mysql -p•$(TAIL)", "mysql -p•9"},
		{"@$(GO) test ./...", "go test ./..."},
	} {
		got := strings.ReplaceAll(row.text, "•", secret)
		masks := mask.Step(got, strings.ReplaceAll(row.runs, "•", secret))
		for _, span := range slices.Backward(masks.Spans) {
			got = got[:span.Start] + "•" + got[span.End:]
		}
		if isKnown := !strings.Contains(row.runs, "${"); got != row.text || isKnown && masks.HidesCode {
			t.Errorf("got %q (hides code: %t), want %q", got, masks.HidesCode, row.text)
		}
	}
}

func TestAStepWhosePasswordSpellsACommandHidesCode(t *testing.T) {
	if masks := mask.Step("@$(DB) -pshutdown\nshutdown", "mysql -pshutdown\nshutdown"); !masks.HidesCode {
		t.Errorf("got %+v, want it to hide code", masks)
	}
}
