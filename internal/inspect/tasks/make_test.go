package tasks_test

import "testing"

func TestRules(t *testing.T) {
	for _, row := range []struct{ makefile, command, want string }{
		{"a:\n\t1\n\n# note\n\t2\nb:\n\t3\n", "make a", "a=1\n2"},
		{"\ufeffa:\r\n\t1\r\n", "make a", "a=1"},
		{"a b: ; 1 # kept\n", "make b", "b=1 # kept"},
		{"a:\n\t1 \\\n\t2\n", "make a", "a=1 \\\n2"},
		{"a:\n\t1\na:\n\t2\n", "make a", "a=2"},
		{"a::\n\t1\na::\n\t2\n", "make a", "a=1\n2"},
		{"a: X = 1\na:\n\t1\n", "make a", "a=1"},
		{"a:\n\t1\ndefine X\na:\n\t2\nendef\n", "make a", "a=1"},
		{"a:\n\t1\n# note \\\na: ; 2\n", "make a", "a=1"},
		{"T := a\n$(T):\n\t1\n", "make a", "a=1"},
		{"SHELL := /bin/bash\na:\n\t1\n", "make a", "a=1"},

		{".PHONY: b\n%.o: %.c\n\t0\na:\n\t1\nb:\n\t2\n", "make", "a=1"},
		{"a:\n\t1\nb:\n\t2\n.DEFAULT_GOAL := b\n", "make", "b=2"},
		{"include x.mk\na:\n\t1\n", "make", "!undetermined"},

		{"a: b\n\t$(CC) x\n", "make a", "a=$(CC) x | !variables | !prerequisites"},
		{"a: b\n", "make a", "!prerequisites"},
		{"a:\n\techo $$HOME\n", "make a", "a=echo $$HOME"},
		{"a:\n\t@$(MAKE) b\n", "make a", "a=@$(MAKE) b | !variables | !calls"},
		{"-include .env\na:\n\t1\n", "make a", "a=1 | !includes"},
		{"X := $(shell date)\na:\n\t1\n", "make a", "a=1 | !evaluates"},
		{"X != date\na:\n\t1\n", "make a", "a=1 | !evaluates"},

		{"ifdef X\na:\n\t1\nelse\na:\n\t2\nendif\n", "make a", "!undetermined"},
		{"a:\nifdef X\n\t1\nendif\n", "make a", "!undetermined"},
		{"a:\n\t1\n$(T):\n\t2\n", "make a", "!undetermined"},
		{"T := a\n$(T):\n\t1\n", "make a T=b", "!undetermined"},
		{"a:\n\t1\n$(eval a: ; 2)\n", "make a", "!undetermined"},
		{"a:\n\t1\nMakefile: x\n\t2\n", "make a", "!undetermined"},
		{"SHELL = python\na:\n\t1\n", "make a", "!undetermined"},
		{".RECIPEPREFIX = >\na:\n>1\n", "make a", "!undetermined"},
		{"%:\n\t1\n", "make a", "!undetermined"},

		{"a:\n  spaces\n", "make a", "!unreadable"},
		{"ifdef X\na:\n\t1\n", "make a", "!unreadable"},
		{"a:\n\t1\x00\n", "make a", "!unreadable"},
		{refused, "make a", "!unreadable"},
	} {
		tree{"Makefile": row.makefile}.expect(t, row.command, row.want)
	}
}

func TestMakePrefersGNUmakefile(t *testing.T) {
	tree{"Makefile": "a:\n\t1\n", "GNUmakefile": "a:\n\t2\n"}.expect(t, "make a", "a=2")
}
