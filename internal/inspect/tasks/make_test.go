package tasks_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// plainMakefiles are read in full. Their recipes are never run.
var plainMakefiles = []struct{ makefile, command, want string }{
	{"a:\n\t1\n\n# note\n\t2\nb:\n\t3\n", "make a", "a=1\n2"},
	{"\ufeffa:\r\n\t1\r\n", "make a", "a=1"},
	{"# caf\xe9\na b: ; 1 # kept\n", "make b", "b=1 # kept"},
	{"a:\n\t1 \\\n\t2\n", "make a", "a=1 \\\n2"},
	{"a:\n\t1\na:\n\t2\n", "make a", "a=2"},
	{"a::\n\t1\na::\n\t2\n", "make a", "a=1 | a=2"},
	{"a: X = 1\na:\n\t1\n", "make a", "a=1"},
	{"a:\n\t1\ndefine X\na:\n\t2\nendef\n", "make a", "a=1"},
	{"a:\n\t1\n# note \\\na: ; 2\n", "make a", "a=1"},
	{"T := a\n$(T):\n\t1\n", "make a", "a=1"},
	{"SHELL ?= /bin/bash\nMAKEFLAGS += -j4\n.SHELLFLAGS := -Eeuo pipefail -c\na:\n\t1\n", "make a", "a=1"},
	{"BIN ?= app\nD ?= $(CURDIR)\na:\n\t1\n$(BIN) $(D)/x: b\n\t2\n", "make a", "a=1"},
	{"a:\n\t1\nifdef X\nY = 1\nelse\nY = 2\nendif\nb:\n\t2\n", "make a", "a=1"},
	{"-include local.mk\n$(if $(X),$(error no))\na:\n\t1\n", "make a", "a=1"},
	{".PHONY: b\n%.o: %.c\n\t0\na:\n\t1\nb:\n\t2\n", "make", "a=1"},
	{"a:\n\t1\nb:\n\t2\n.DEFAULT_GOAL := b\n", "make", "b=2"},
	{"a: c\na: b d | e\n\t1\nb: d\n\t2\nc: a\n\t3\nd:\n\t4\ne:\n\t5\n", "make a", "d=4 | b=2 | e=5 | c=3 | a=1"},
	{"a: Makefile b b\n\tx $@ $< $^\nb:\n", "make a", "a=x a Makefile Makefile b"},
	{"Q = @\nX = $(Y)\nZ := $(X)1\nY = 2\nY += 3\na:\n\t$(Q)-$(RM) $(X) $$HOME\nZ = 0\n", "make a", "a=rm -f 2 3 $HOME"},
	{"D = out # note\nF = a \\\n  b\na:\n\trm $(D)/x ${F}\n", "make a", "a=rm out /x a b"},
	{"X = 1\noverride Y = 2\na:\n\tx $(X) $(Y)\n", "make a X=3 Y=4", "a=x 3 2"},
	{"define X\n@x\ny\nendef\na:\n\t$(X)\n", "make a", "a=x\ny"},
}

func TestPlainMakefiles(t *testing.T) {
	for _, row := range plainMakefiles {
		tree{"Makefile": row.makefile}.expect(t, row.command, row.want)
	}
}

func TestMakeAgreesOnPlainMakefiles(t *testing.T) {
	if version, err := exec.CommandContext(t.Context(), "make", "--version").Output(); err != nil || !strings.HasPrefix(string(version), "GNU Make 4") {
		t.Skip("GNU Make 4 is not installed")
	}
	for _, row := range plainMakefiles {
		rehearsal := exec.CommandContext(t.Context(), "make", append(strings.Fields(row.command)[1:], "-n")...)
		rehearsal.Dir = t.TempDir()
		rehearsal.Env = []string{}
		if err := os.WriteFile(filepath.Join(rehearsal.Dir, "Makefile"), []byte(row.makefile), 0o600); err != nil {
			t.Fatal(err)
		}
		want, err := rehearsal.Output()
		var got strings.Builder
		for _, step := range (tree{"Makefile": row.makefile}).find(t, row.command)[0].Steps {
			got.WriteString(step.Runs + "\n")
		}
		if err != nil || got.String() != string(want) {
			t.Errorf("%q: got %q, but make prints %q (%v)", row.makefile, got.String(), want, err)
		}
	}
}

func TestOtherMakefiles(t *testing.T) {
	for _, row := range []struct{ makefile, command, want string }{
		{"a:\n\tcd x\n\tls\n", "make a", "a=( cd x\n)\nls"},
		{".ONESHELL:\na:\n\tcd x\n\tls\n", "make a", "a=cd x\nls"},
		{"a:\n\t-echo \"\n\trm x\n", "make a", "a=sh -c 'echo \"'\nrm x | !undetermined"},
		{"a:\n\t@$(MAKE) b\n", "make a", "a=make b"},
		{"a:\n\t@$(MAKE) b\n", "make a X=1", "a=make b | !variables"},
		{"X := $(shell date)\nY != id\nZ = $(shell w)\na:\n\t1\n", "make a", "$(shell)=date | $(shell)=id | a=1"},
		{"export Z = $(shell w)\na:\n\t1\n", "make a", "$(shell)=w | a=1"},

		{"a:\n\t$(Q)rm -rf $(D)\n", "make a", "a=rm -rf ${D} | !variables"},
		{"GIT ?= git\na:\n\t$(GIT) push\n", "make a", "a=git push | !variables"},
		{"X = 1\nifdef Y\nX = 2\nendif\na:\n\tx $(X)\n", "make a", "a=x ${X} | !variables"},
		{"X = 1\nb: X = 2\na:\n\tx $(X)\n", "make a", "a=x ${X} | !variables"},
		{"X = $(X)$(X)\na:\n\tx $(X)\n", "make a", "a=x ${X} | !evaluates | !variables"},
		{"a: $(wildcard *.c)\n\t1\n", "make a", "a=1 | !variables | !prerequisites"},
		{"a: b.o\n\t1\n", "make a", "a=1 | !prerequisites"},
		{"a: b.x\n\t1\n%.x: %.y\n\t2\n", "make a", "a=1 | !prerequisites"},
		{"include x.mk\na:\n\t1\n", "make a", "a=1 | !includes"},
		{"include x.mk\na:\n\t1\n", "make", "!includes | !undetermined"},
		{"a:\n\t1\n$(sort x):\n\t2\n", "make a", "a=1 | !variables"},
		{"a:\n\t1\nMakefile: x\n\t2\n", "make a", "Makefile=2 | a=1 | !evaluates"},
		{"SHELL = python\na:\n\t1\n", "make a", "a=1 | !settings"},
		{"MAKEFLAGS += -e\na:\n\t1\n", "make a", "a=1 | !settings"},
		{"export BASH_ENV = x\na:\n\t1\n", "make a", "a=1 | !settings"},
		{"a:\n\t1\n%:\n\t2\n", "make a", "a=1 | !settings"},

		{"ifdef X\na:\n\t1\nelse\na:\n\t2\nendif\n", "make a", "a~1 | a~2 | !undetermined"},
		{"a:\nifdef X\n\t1\nendif\n", "make a", "a~1 | !undetermined"},
		{"a:\n\t1\nifdef X\nb:\nendif\n\t2\n", "make a", "a~1 | !undetermined"},
		{"a:\n\t1\n$(eval a: ; 2)\n", "make a", "a~1 | !evaluates"},
		{".RECIPEPREFIX = >\na:\n\t1\n", "make a", "a~1 | !undetermined"},
		{"x-%:\n\t1\n", "make x-a", "x-a~1 | !undetermined"},
		{"a:\n  spaces\n", "make a", "!unreadable"},
		{"a:\n\t1\x00\n", "make a", "!unreadable"},
		{refused, "make a", "!off-limits"},
	} {
		tree{"Makefile": row.makefile}.expect(t, row.command, row.want)
	}
}

func TestFilesBesideAMakefile(t *testing.T) {
	const makefile = "-include b.mk\na: b\n\t1\n"
	tree{"Makefile": makefile, "GNUmakefile": "a:;3"}.expect(t, "make a", "a=3")
	tree{"Makefile": makefile, "Makefile.sh": ""}.expect(t, "make a", "a=1 | !settings")
	tree{"Makefile": makefile, "b.c": ""}.expect(t, "make a", "a=1 | !prerequisites")
	tree{"Makefile": makefile, "b.mk": "b:;2"}.expect(t, "make a", "b=2 | a=1")
	tree{"Makefile": makefile, "b.mk": refused}.expect(t, "make a", "a=1 | !off-limits | !includes")
}
