package programs

// hostedDatabases are the clients of services that run a database.
func hostedDatabases() []Program {
	statements := Rule{If: erasesData, Earns: Destructive}
	return []Program{
		{
			Names:   []string{"supabase"},
			Options: valued("--workdir", "--project-ref", "--db-url", "-o", "--output").and(passwordOptions("-p", "--db-password")),
			Rules: []Rule{
				destroysOn("db reset", "migration down|squash", "* delete|rm|remove|unset", "storage mv", "backups restore"),
				destroysOn("stop").given("--no-backup"),
				publishesOn("db|config push", "functions deploy", "secrets set", "migration repair", "* update").lacking("--local"),
				publishesOn("migration up").given("--linked", "--db-url"),
				connectsOn("login|link|projects|branches|secrets", "db pull|dump"),
				statements,
			},
		},
		{Names: []string{"turso"}, Traits: Queries, Earns: Network, Rules: []Rule{destroysOn("db|group|org destroy", "* * revoke|invalidate|remove|rm"), statements}},
		{
			Names:   []string{"pscale"},
			Options: valued("--org", "-f", "--format").and(passwordOptions("--service-token", "--api-token")),
			Earns:   Network,
			Rules:   append(resourceRules(), publishesOn("deploy-request|dr revert")),
		},
		{Names: []string{"neonctl", "neon", "ccloud", "upstash", "xata", "confluent"}, Earns: Network, Rules: resourceRules()},
		{Names: []string{"cbt"}, Traits: WordOptions, Earns: Network, Rules: []Rule{destroysOn("delete*")}},
	}
}
