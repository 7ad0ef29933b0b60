package programs

import "slices"

// migrations are the tools that change a database's schema. Going forward earns nothing;
// going back, resetting and forcing lose data.
func migrations() []Program {
	return []Program{
		{
			Names: []string{"prisma"},
			Rules: []Rule{
				erasesOn("migrate reset"),
				erasesOn("db push").given("--force-reset", "--accept-data-loss"),
				onPhrase(Publishes, "migrate deploy"),
			},
		},
		{Names: []string{"drizzle-kit"}, Rules: []Rule{erasesOn("drop", "push", "push:*")}},
		{Names: []string{"knex"}, Rules: []Rule{erasesOn("migrate:rollback", "migrate:down")}},
		{Names: []string{"sequelize", "sequelize-cli"}, Rules: []Rule{erasesOn("db:drop", "db:*:undo*")}},
		{
			Names: []string{"typeorm", "typeorm-ts-node-commonjs", "typeorm-ts-node-esm", "mikro-orm"},
			Rules: []Rule{
				erasesOn("schema:drop", "schema:sync", "schema:fresh", "migration:revert", "migration:down", "migration:fresh").barring("--dump"),
				{If: erasesData, Earns: Destructive},
			},
		},
		{
			Names: []string{"rails", "rake"},
			Rules: []Rule{
				erasesOnWord("db:drop*", "db:reset*", "db:purge*", "db:rollback*", "db:truncate_all", "db:schema:load*", "db:structure:load",
					"db:setup", "db:seed:replant", "db:fixtures:load", "db:migrate:reset", "db:migrate:down*", "db:migrate:redo*", "VERSION=0").
					barring("-T", "--tasks", "-D", "--describe", "-n", "--dry-run"),
				erasesOn("destroy", "d").barring("-p", "--pretend"),
				erasesOn("runner *.destroy_all*", "runner *.delete_all*", "runner *.update_all*"),
			},
		},
		{Names: []string{"manage.py", "django-admin"}, Rules: []Rule{djangoRule("")}},
		{Names: []string{"artisan"}, Rules: []Rule{artisanRule()}},
		{Names: []string{"alembic"}, Rules: []Rule{erasesOn("downgrade").barring("--sql")}},
		{Names: []string{"flask"}, Rules: []Rule{erasesOn("db downgrade").barring("--sql")}},
		{Names: []string{"flyway"}, Traits: WordOptions, Rules: []Rule{erasesOnWord("clean", "undo")}},
		{
			Names: []string{"liquibase"},
			Rules: []Rule{erasesOn("drop-all", "dropAll", "rollback", "rollback-count", "rollbackCount", "rollback-to-date", "rollbackToDate",
				"rollback-one-changeset", "rollback-one-update")},
		},
		{
			Names:  []string{"goose", "migrate", "dbmate", "sql-migrate", "node-pg-migrate", "db-migrate", "migrate-mongo", "yoyo"},
			Traits: WordOptions,
			Rules:  []Rule{erasesOnWord("down", "down-to", "reset", "redo", "drop", "rollback", "db:drop").barring("--dry-run", "-dryrun")},
		},
		{
			Names: []string{"atlas"},
			Rules: []Rule{erasesOn("schema clean", "schema apply", "migrate down", "* delete", "* * delete").barring("--dry-run")},
		},
		{
			Names: []string{"diesel", "sqlx", "sea-orm-cli"},
			Rules: []Rule{erasesOn("d* reset", "d* drop", "migrat* revert", "migrat* redo", "migrate down", "migrate fresh", "migrate refresh", "migrate reset").barring("--dry-run")},
		},
		{Names: []string{"sqitch", "phinx"}, Rules: []Rule{erasesOn("revert", "rebase", "rollback").barring("--dry-run")}},
		{Names: []string{"dotnet-ef"}, Rules: []Rule{erasesOn("database drop", "database update 0").barring("--dry-run")}},
		{Names: []string{"dbt"}, Rules: []Rule{erasesOn("run", "build", "seed").given("-f", "--full-refresh")}},
		{Names: []string{"wp"}, Rules: []Rule{erasesOn("db drop", "db reset", "db clean", "db import", "site empty", "* delete", "search-replace").barring("--dry-run")}},
		{Names: []string{"drush"}, Rules: []Rule{erasesOn("sql:drop", "sql-drop", "sql:sync", "sql-sync", "site:install", "site-install")}},
	}
}

// managementScripts are the rules for an interpreter that runs a framework's script.
func managementScripts() []Rule {
	artisan := artisanRule()
	artisan.If = func(c *Call) bool { return c.startsWith("*artisan") }
	doctrine := erasesOn("*console doctrine:*:drop", "*console doctrine:fixtures:load").barring("--dump-sql", "--append")
	return []Rule{djangoRule("*manage.py "), artisan, doctrine}
}

// djangoRule judges the command that follows prefix.
func djangoRule(prefix string) Rule {
	commands := []string{"flush", "reset_db", "reset_schema", "migrate * zero", "remove_stale_contenttypes"}
	erases := func(c *Call) bool {
		return slices.ContainsFunc(commands, func(command string) bool { return c.startsWith(prefix + command) })
	}
	return Rule{If: erases, Without: []string{"--plan"}, Earns: Destructive}
}

func artisanRule() Rule {
	return erasesOnWord("migrate:fresh", "migrate:refresh", "migrate:reset", "migrate:rollback", "db:wipe", "queue:clear", "queue:flush", "model:prune").barring("--pretend")
}
