package patchtext_test

import (
	"strings"
	"testing"

	"approvalbot/internal/providers/patchtext"
	. "approvalbot/test/kit"
)

func TestApplyPatchNamesTheFileThatItWouldChange(t *testing.T) {
	fileOf := patchtext.OfApplyPatch("/shop")
	for written, want := range map[string]string{
		" src/a.ts \r\n":     "src/a.ts",
		"  a.ts\n":           " a.ts",
		" a.ts\ufeff\n":      "a.ts\ufeff",
		" .e\tn\rv\n":        "/shop/.env",
		" \t/etc/hosts\n":    "/shop/etc/hosts",
		" /etc/ho\tsts\n":    "/etc/hosts",
		" link/../a.ts\n":    "/shop/a.ts",
		" .\t./letter.txt\n": "/letter.txt",
		"\n":                 "",
	} {
		Equal(t, JSON(written), fileOf(written), want)
	}
}

func TestOpenCodeNamesTheFileThatItWouldChange(t *testing.T) {
	fileOf := patchtext.OfOpenCode(func(name string) string { return "/shop/" + name })
	for written, want := range map[string]string{
		"a.ts\n":                 "/shop/a.ts",
		" \ufeff\ta.ts\ufeff \n": "/shop/a.ts",
		" a\t.ts\u0085\n":        "/shop/a\t.ts\u0085",
		" link/../a.ts\n":        "/shop/a.ts",
		" \n":                    "",
	} {
		Equal(t, JSON(written), fileOf(written), want)
	}
}

func TestANameUnderAnUnknownHomeStaysUnknown(t *testing.T) {
	fileOf := patchtext.OfOpenCode(func(name string) string { return name })
	Equal(t, "the file", fileOf(" ~/../a.ts\n"), "~/../a.ts")
}

func TestFilesAreFoundBehindAnyBlank(t *testing.T) {
	const patch = "*** Begin Patch\n*** Add File: a\n+*** Delete File: b\n\ufeff *** Delete File: c\n*** Delete File:d\n*** End Patch"
	var found []string
	for header, file := range patchtext.Files(patch, patchtext.OfApplyPatch("/shop")) {
		found = append(found, header+" "+file)
	}
	Equal(t, "files", strings.Join(found, ", "), "Add File a, Delete File c, Delete File d")
}
