package programs

import (
	"slices"
	"strings"
)

// forges are the clients of the sites that host repositories. Reading earns nothing.
func forges() []Program {
	api := Verb{
		Names: []string{"api"},
		Options: valued("-X", "--method", "-f", "--raw-field", "-F", "--field", "--input", "-H", "--header",
			"-q", "--jq", "-t", "--template", "--hostname", "--cache", "-p", "--preview"),
		Rules: []Rule{
			{If: apiWrites, Earns: Network},
			{If: apiDeletes, Earns: Destructive},
			{If: apiPublishes, Earns: Publishes},
		},
	}
	release := Verb{Names: []string{"release"}} // a noun here, which the general rules would take for a verb
	rules := []Rule{
		{If: writesToForge, Earns: Network},
		{If: deletesFromForge, Earns: Destructive},
		destroysOn("repo sync", "pr checkout").given("-f", "--force"),
		destroysOn("pr close").given("-d", "--delete-branch"),
		destroysOn("release upload").given("--clobber"),
		destroysOn("repo archive", "repo transfer"),
		onPhrase(Publishes, "pr merge", "mr merge", "mr accept", "pull* merge", "release* create", "release new", "release upload", "release edit",
			"gist create", "gist new", "snippet create", "repo rename", "secret set|update", "repo deploy-key add").lacking("--disable-auto"),
		onPhrase(sends, "workflow run|disable|enable", "run rerun", "ci run|run-trig|retry|trigger", "schedule run", "variable set|update"),
		{Earns: Publishes, If: startsRelease},
		onPhrase(Publishes, "repo create", "repo edit").given("--public", "--push", "--visibility"),
		onPhrase(Installs, "ext* install", "ext* upgrade"),
	}
	return []Program{{Names: []string{"gh", "glab", "tea"}, Forms: forgeForms, Options: valued("-R", "--repo"), Verbs: Verbs{api, release}, Rules: rules}}
}

// startsRelease is true where a workflow is started whose name or inputs speak of a release.
func startsRelease(c *Call) bool {
	words := strings.Fields(strings.ToLower(strings.Join(c.Args[1:c.End], " ")))
	return c.saysAny("workflow run") && !c.rehearses() && AnyMatches(words, "*deploy*", "*release*", "*publish*", "*prod*", "cd.*")
}

// forgeAction returns what a command does to its subject: "view" for gh pr view.
// It is empty if the command names no action.
func forgeAction(c *Call) string {
	if c.saysAny("api|search|status|help|version|completion|browse|whoami") {
		return ""
	}
	position := 1 - len(c.Verbs)
	if c.saysAny("repo deploy-key", "repo autolink", "repo gitignore", "repo license", "codespace ports", "release* asset*") {
		position++
	}
	operands := c.operandTexts()
	if len(operands) <= position {
		return ""
	}
	return operands[position]
}

func writesToForge(c *Call) bool {
	reads := []string{"", "view", "list", "ls", "*-list", "status", "diff", "checks", "check", "watch", "get", "show", "trace", "logs", "search", "verify*", "lint"}
	return !matchesAny(forgeAction(c), reads)
}

func deletesFromForge(c *Call) bool {
	return matchesAny(forgeAction(c), []string{"delete*", "*-delete", "del", "remove", "rm", "revoke"}) && !c.rehearses() && !c.saysAny("cache")
}

// apiFields returns the name=value pairs that an API call sends.
func apiFields(c *Call) []string { return c.valuesGiven("-f", "--raw-field", "-F", "--field") }

// apiMethod is the method that is named, or else POST for a call that sends anything.
func apiMethod(c *Call) string {
	if methods := c.valuesGiven("-X", "--method"); len(methods) > 0 {
		return strings.ToUpper(methods[len(methods)-1])
	}
	if len(apiFields(c)) > 0 || c.hasNamed([]string{"--input"}) {
		return "POST"
	}
	return "GET"
}

func apiWrites(c *Call) bool {
	if c.saysAny("api graphql") {
		isUnseen := c.hasNamed([]string{"--input"}) || AnyMatches(apiFields(c), "query=@*", "query=$*")
		return isUnseen || AnyMatches(apiFields(c), "query=*mutation*")
	}
	return !slices.Contains([]string{"GET", "HEAD"}, apiMethod(c))
}

func apiDeletes(c *Call) bool {
	return apiMethod(c) == "DELETE" || AnyMatches(apiFields(c), "query=*mutation*{*delete*(*", "force=true")
}

func apiPublishes(c *Call) bool {
	isRelease := c.saysAny("api */merge|*/merges|*/releases|*/dispatches|*/deployments")
	return apiWrites(c) && (isRelease || AnyMatches(apiFields(c), "query=*mergePullRequest*"))
}
