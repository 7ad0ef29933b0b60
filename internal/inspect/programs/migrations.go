package programs

import (
	"path"
	"slices"
	"strings"
)

// migrations are the tools that change a database's schema. Going forward earns nothing;
// going back, resetting and forcing lose data.
func migrations() []Program {
	return []Program{
		{
			Names: []string{"prisma"},
			Verbs: Verbs{{Names: []string{"db"}, Verbs: Verbs{{Names: []string{"execute"}, Traits: Queries}}}},
			Rules: []Rule{
				destroysOn("migrate reset", "db push"),
				destroysOn("migrate diff").given("--shadow-database-url"), // it resets that database
				onPhrase(Publishes, "migrate deploy"),
			},
		},
		{Names: []string{"drizzle-kit"}, Rules: []Rule{destroysOn("drop", "push", "push:*")}},
		{Names: []string{"knex"}, Rules: []Rule{destroysOn("migrate:rollback", "migrate:down")}},
		{Names: []string{"sequelize", "sequelize-cli"}, Rules: []Rule{destroysOn("db:drop", "db:*:undo*")}},
		{
			Names: []string{"typeorm", "typeorm-ts-node-commonjs", "typeorm-ts-node-esm", "mikro-orm"},
			Rules: []Rule{
				destroysOn("schema:drop", "schema:sync", "schema:fresh", "migration:revert", "migration:down", "migration:fresh").lacking("--dump"),
				{If: erasesData, Earns: Destructive},
			},
		},
		{
			Names: []string{"rails", "rake"},
			Rules: []Rule{
				destroysOnWord("db:drop*", "db:reset*", "db:purge*", "db:rollback*", "db:truncate_all", "db:schema:load*", "db:structure:load",
					"db:setup", "db:seed:replant", "db:fixtures:load", "db:migrate:reset", "db:migrate:down*", "db:migrate:redo*", "VERSION=0").
					lacking("-T", "--tasks", "-D", "--describe", "-n", "--dry-run"),
				destroysOn("new|generate|g").given("-f", "--force"),
				destroysOn("destroy", "d").lacking("-p", "--pretend"),
				publishesOn("release"),
			},
		},
		{Names: []string{"manage.py", "django-admin", "django"}, Rules: []Rule{djangoRule("")}},
		{Names: []string{"artisan"}, Rules: []Rule{artisanRule()}},
		{
			Names: []string{"mix"},
			Rules: []Rule{
				destroysOnWord("ecto.drop", "ecto.reset", "ecto.rollback", "ash.reset", "hex.retire"),
				publishesOn("hex.publish"),
				installsOn("deps.get|deps.update|archive.install|escript.install"),
			},
		},
		{Names: []string{"hasura"}, Rules: []Rule{destroysOn("migrate delete", "metadata clear"), destroysOn("migrate apply").given("--down"), publishesOn("deploy", "metadata|migrate apply")}},
		{Names: []string{"kysely", "graphile-migrate", "payload"}, Rules: []Rule{destroysOn("reset", "migrate down|rollback", "migrate:down|migrate:rollback|migrate:reset|migrate:refresh|migrate:fresh")}},
		{Names: []string{"alembic"}, Rules: []Rule{destroysOn("downgrade").lacking("--sql")}},
		{Names: []string{"flask"}, Rules: []Rule{destroysOn("db downgrade").lacking("--sql")}},
		{Names: []string{"flyway"}, Traits: WordOptions, Rules: []Rule{destroysOnWord("clean", "undo")}},
		{
			Names: []string{"liquibase"},
			Rules: []Rule{destroysOn("drop-all", "dropAll", "rollback", "rollback-count", "rollbackCount", "rollback-to-date", "rollbackToDate",
				"rollback-one-changeset", "rollback-one-update")},
		},
		{
			Names:  []string{"goose", "migrate", "dbmate", "sql-migrate", "node-pg-migrate", "db-migrate", "migrate-mongo", "yoyo"},
			Traits: WordOptions,
			Rules:  []Rule{destroysOnWord("down", "down-to", "reset", "redo", "drop", "rollback", "db:drop").lacking("--dry-run", "-dryrun")},
		},
		{
			Names: []string{"atlas"},
			Rules: []Rule{destroysOn("schema clean", "schema apply", "migrate down", "* delete", "* * delete").lacking("--dry-run")},
		},
		{
			Names: []string{"diesel", "sqlx", "sea-orm-cli"},
			Rules: []Rule{destroysOn("d* reset", "d* drop", "migrat* revert", "migrat* redo", "migrate down", "migrate fresh", "migrate refresh", "migrate reset").lacking("--dry-run")},
		},
		{Names: []string{"sqitch", "phinx"}, Rules: []Rule{destroysOn("revert", "rebase", "rollback").lacking("--dry-run")}},
		{Names: []string{"dotnet-ef"}, Rules: []Rule{destroysOn("database drop", "database update 0").lacking("--dry-run")}},
		{Names: []string{"dbt"}, Rules: []Rule{destroysOn("run", "build", "seed").given("-f", "--full-refresh")}},
		{Names: []string{"wp"}, Rules: []Rule{destroysOn("db drop", "db reset", "db clean", "db import", "site empty", "* delete", "search-replace").lacking("--dry-run")}},
		{Names: []string{"drush"}, Rules: []Rule{destroysOn("sql:drop", "sql-drop", "sql:sync", "sql-sync", "site:install", "site-install")}},
	}
}

// managementScripts are the rules for an interpreter that runs a framework's script.
func managementScripts() []Rule {
	artisan := artisanRule()
	artisan.If = func(c *Call) bool { return c.saysAny("*artisan") }
	doctrine := destroysOn("*console doctrine:*:drop", "*console doctrine:fixtures:load").lacking("--dump-sql", "--append")
	return []Rule{djangoRule("*manage.py "), artisan, doctrine}
}

// erasingTask holds where the name of a script or a task says that it erases stored data, as reset-db.ts does.
func erasingTask() Rule {
	return Rule{Earns: Destructive, If: func(c *Call) bool {
		name, _, ok := c.ScriptName()
		if c.saysAny("task *") {
			name = c.Words()[1]
		}
		words := wordsOfName(path.Base(name.Text))
		effects, _ := judgeVerb(strings.Join(words, "-"), 0)
		namesData := AnyMatches(words, "db", "database*", "data", "table*", "schema", "users", "prod*") && !AnyMatches(words, "test", "spec")
		return ok && effects == Destructive && namesData && !c.rehearses()
	}}
}

// OpensConsole reports whether the call runs code, from its arguments or its input, with an application's models at hand.
func (c *Call) OpensConsole() bool {
	return c.saysAny("*manage.py shell*", "*artisan tinker") || isChoice(path.Base(c.Args[0]), "rails|manage.py|flask|artisan") && c.saysAny("runner|r|console|c|shell*|tinker")
}

// djangoRule judges the command that follows prefix.
func djangoRule(prefix string) Rule {
	commands := []string{"flush", "reset_db", "reset_schema", "migrate * zero", "remove_stale_contenttypes"}
	erases := func(c *Call) bool {
		return slices.ContainsFunc(commands, func(command string) bool { return c.saysAny(prefix + command) })
	}
	return Rule{If: erases, Without: []string{"--plan"}, Earns: Destructive}
}

func artisanRule() Rule {
	return destroysOnWord("*migrate:fresh*", "*migrate:refresh*", "*migrate:reset*", "*migrate:rollback*", "*db:wipe*", "queue:clear", "queue:flush", "model:prune").lacking("--pretend")
}

// Migrates reports whether the call's words say that it changes a database's schema, forwards too.
func (c *Call) Migrates() bool {
	if c.Has(TakesPaths|TakesText|PatternFirst|Dials) || c.OnlyReads() || c.rehearses() || path.Base(c.Args[0]) == "git" {
		return false
	}
	if c.Has(Queries) {
		return AnyMatches(c.Args[1:], "*migrat*.sql", "*schema*.sql", "ALTER TABLE *", "alter table *")
	}
	words := append([]string{path.Base(c.Args[0])}, c.Args[1:c.End]...)
	looks := AnyMatches(words, "*status", "info", "list", "*:list", "history", "current", "diff", "validate", "create", "new", "*:make", "*generate", "--plan", "--sql", "--check")
	isTool := matchesAny(words[0], []string{"goose", "dbmate", "liquibase", "sqitch", "alembic", "*migrate*"})
	return !looks && (isTool || AnyMatches(words, "migrate", "migrate:*", "*:migrate", "*:migrate:*", "*.migrate", "migration:run", "migration:up", "db:push", "*/migrate.*", "migrate.*"))
}
