package tasks_test

import (
	"reflect"
	"strings"
	"testing"

	"approvalbot/internal/inspect/project"
)

// findChecked returns a command's tasks, having checked what holds for any file.
func findChecked(t *testing.T, files tree, command string) []project.Task {
	t.Helper()
	found := files.find(t, command)
	if again := files.find(t, command); !reflect.DeepEqual(found, again) {
		t.Fatalf("the same files gave %+v and %+v, which would break a pin", found, again)
	}
	for _, task := range found {
		if len(task.Unread) == 0 && (task.Guessed || !task.Pinned || task.File == "") {
			t.Fatalf("%+v is not sure, and gives no reason", task)
		}
	}
	return found
}

func FuzzManifest(f *testing.F) {
	f.Add(`{"scripts": {"pretest": "run-s a:*", "test": "yarn a:b -- x", "a:b": "npm test"}}`)
	f.Add(`{"packageManager": "yarn@4.0.0", "workspaces": [], "scripts": {"test": null}}`)
	f.Fuzz(func(t *testing.T, manifest string) {
		if found := findChecked(t, tree{"package.json": manifest}, "npm test"); len(found) != 1 {
			t.Fatalf("got %d tasks, want 1", len(found))
		}
	})
}

func FuzzMakefile(f *testing.F) {
	f.Add("T := a\n.PHONY: $(T)\n$(T): b ; x \\\n\ty\n\t@$(MAKE) $(shell z)\n")
	f.Add("define X\nendef\nifdef X\nb::\n\t1\nelse\nexport Y ?= ${X}\nendif\na: Z = 1\n$(info x)\n-include y\n")
	f.Fuzz(func(t *testing.T, makefile string) {
		for _, task := range findChecked(t, tree{"Makefile": makefile}, "make; make a") {
			for _, step := range task.Steps {
				for line := range strings.SplitSeq(step.Text, "\n") {
					if step.Name != "$(shell)" && !strings.Contains(strings.ToValidUTF8(makefile, "\ufffd"), line) {
						t.Fatalf("the line %q is not in the file", line)
					}
				}
			}
		}
	})
}

func FuzzCommand(f *testing.F) {
	f.Add("cd web && npm --prefix=.. run test -- $x")
	f.Add("make -j 2 -C web -f ../other.mk A=1 all; pnpm --dir web t; yarn --cwd '' run")
	f.Fuzz(func(t *testing.T, command string) { findChecked(t, shop, command) })
}

// BenchmarkMakefile reads files of two sizes, to show that cost grows linearly.
func BenchmarkMakefile(b *testing.B) {
	const rule = "X := $(X) y\nother: $(X)\n\tcc $(X)\n"
	for name, size := range map[string]int{"8KiB": 8 << 10, "64KiB": 64 << 10} {
		files := tree{"Makefile": "a:\n\tcc\n" + strings.Repeat(rule, size/len(rule))}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				files.find(b, "make a")
			}
		})
	}
}
