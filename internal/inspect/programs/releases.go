package programs

// releases are the tools that build a project and hand it to others.
func releases() []Program {
	return []Program{
		{
			Names:  []string{"mvn", "mvnw"},
			Traits: WordOptions,
			Rules:  []Rule{{Words: []string{"deploy", "deploy:*", "release:perform", "release:prepare", "jib:build"}, If: isNoRehearsal, Earns: Publishes | Network}, destroysOnWord("flyway:clean", "liquibase:dropAll", "liquibase:rollback")},
		},
		{
			Names: []string{"gradle", "gradlew", "sbt"},
			Rules: []Rule{{Without: []string{"-m"}, If: namesPublishingTask, Earns: Publishes | Network}, destroysOnWord("*flywayClean", "*dropAll")},
		},
		{Names: []string{"goreleaser"}, Rules: []Rule{publishesOn("release|publish").lacking("--snapshot", "--skip-publish")}},
		{Names: []string{"semantic-release", "release-it", "np"}, Rules: []Rule{{Without: []string{"-d", "-v", "--version", "--noop", "--print*"}, If: isNoRehearsal, Earns: Publishes | Network}}},
		{Names: []string{"lerna", "changeset", "jsr", "flit", "maturin", "wasm-pack", "snapcraft"}, Rules: []Rule{publishesOn("publish|upload|release")}},
		{Names: []string{"gh-pages", "surge"}, Rules: []Rule{{Without: []string{"-V", "--version", "--no-push"}, If: isNoRehearsal, Earns: Publishes | Network}}},
		{Names: []string{"hf", "huggingface-cli"}, Rules: resourceRules()},
		{Names: []string{"xcrun"}, Rules: []Rule{destroysOn("simctl erase|delete|uninstall").butNot("simctl delete unavailable"), publishesOn("altool").given("--upload*")}},
		{Names: []string{"vsce", "ovsx"}, Options: passwordOptions("-p", "--pat"), Rules: []Rule{publishesOn("publish"), destroysOn("unpublish|delete-publisher")}},
		{Names: []string{"fastlane"}, Rules: []Rule{publishesOn("deliver|supply|pilot|release|deploy|beta", "ios|android release|deploy|beta").butNot("* list|builds|init|download*"), destroysOn("match nuke")}},
	}
}

func isNoRehearsal(c *Call) bool { return !c.rehearses() }

func namesPublishingTask(c *Call) bool {
	for _, part := range c.Parts {
		if part.Role == Operand && isChoice(part.Text, "publish*|*:publish*|uploadArchives|jib") && !isChoice(part.Text, "*Local|*M2") {
			return !c.rehearses() && !c.saysPhrase("help")
		}
	}
	return false
}
