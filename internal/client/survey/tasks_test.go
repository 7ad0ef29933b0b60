package survey

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"approvalbot/internal/inspect/project"
)

func TestTasksOnDisk(t *testing.T) {
	const manifest = `{"scripts": {"test": "jest"}}`
	root, outside := t.TempDir(), t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, folder := range []string{"web/src", "huge", "pipe", "device", "link", "npmrc"} {
		check(os.MkdirAll(filepath.Join(root, folder), 0o700))
	}
	for name, content := range map[string]string{
		root + "/package.json":       manifest,
		root + "/web/package.json":   `{"scripts": {"test": "vitest"}}`,
		root + "/huge/package.json":  manifest + strings.Repeat(" ", project.MaxFile),
		root + "/npmrc/package.json": manifest,
		root + "/npmrc/.npmrc":       "save-exact=true\n",
		root + "/Makefile":           "all:\n\tcc\n",
		outside + "/package.json":    manifest,
	} {
		check(os.WriteFile(name, []byte(content), 0o600))
	}
	check(unix.Mkfifo(root+"/pipe/Makefile", 0o600))
	check(os.Symlink("/dev/zero", root+"/device/Makefile"))
	check(os.Symlink(outside+"/package.json", root+"/link/package.json"))
	check(os.Symlink(outside, root+"/away"))
	check(os.Symlink("web/src", root+"/source"))

	type shown struct {
		text string
		gap  project.Why
	}
	for command, want := range map[string]shown{
		"npm test":                    {text: "jest"},
		"make":                        {text: "cc"},
		"cd source && npm test":       {text: "vitest"},
		"cd npmrc && npm test":        {text: "jest"},
		"npm --prefix source/.. test": {gap: project.Undetermined},
		"cd away && npm test":         {gap: project.OffLimits},
		"cd missing/../web; npm test": {gap: project.Undetermined},
		"cd Makefile; npm test":       {gap: project.Undetermined},
		"cd huge && npm test":         {gap: project.TooLarge},
		"cd link && npm test":         {gap: project.OffLimits},
		"make -C pipe":                {gap: project.Unreadable},
		"make -C device":              {gap: project.OffLimits},
	} {
		var got shown
		for _, task := range tasksOf(gather(project.Subject{Directory: root, Command: command})) {
			for _, step := range task.Steps {
				got.text += step.Text
			}
			for _, gap := range task.Unread {
				got.gap += gap
			}
		}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", command, got, want)
		}
	}
}

func tasksOf(found project.Context) (all []project.Task) {
	for _, run := range found.Runs {
		all = append(all, run.Tasks...)
	}
	return all
}
