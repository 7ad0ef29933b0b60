package programs

import (
	"slices"
	"strings"
	"unicode"
)

// OfToolName returns what the name of an MCP tool says that it does, as in merge_pull_request or deleteBucket.
// A tool that changes anything else earns nothing, and one that only looks earns Reads.
func OfToolName(name string) Effects {
	words := wordsOfName(name)
	says := func(patterns ...string) bool { return AnyMatches(words, patterns...) }
	var effects Effects
	for i, word := range words {
		earned, _ := judgeVerb(word, 0)
		switch {
		case word == "merge" && AnyMatches(words[i+1:min(i+2, len(words))], "request*", "cells", "conflict*"): // a noun, or no branch
		case effects == 0 && isChoice(word, lookingVerbs) && !slices.Contains(words[i:], "and"):
			return Reads
		case earned == Destructive && !says(triflingNouns...):
			return Destructive
		case earned == Publishes, word == "merge", word == "migrate":
			effects = Publishes
		}
	}
	switch {
	case says("force") && says("push"):
		return Destructive
	case says("create", "trigger", "run", "apply", "start") && says("deployment", "migration*"), says("apply") && says("kubectl", "terraform", "manifest"):
		return Publishes
	case effects != 0 && isChoice(words[len(words)-1], lookingVerbs+"|status|log|logs|notes|info|history"):
		return Reads
	}
	return effects
}

const lookingVerbs = "get|list|search|read|find|fetch|show|view|describe|check|preview|validate|inspect|explain|diff"

// triflingNouns name what is as easily put back as it is taken away.
var triflingNouns = []string{"label", "labels", "reaction", "assignee*", "reviewer*", "breakpoint*", "highlight*", "browser", "listener", "selection", "drag"}

// wordsOfName splits a name at its separators and its capitals, and returns the words in lower case.
func wordsOfName(name string) []string {
	var spaced []rune
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, unicode.ToLower(r))
		previous = r
	}
	return slices.Clip(strings.FieldsFunc(string(spaced), func(r rune) bool { return !unicode.IsLetter(r) }))
}
