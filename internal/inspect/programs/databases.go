package programs

import (
	"slices"
	"strings"
)

// databases are the clients and tools of databases.
func databases() []Program {
	return slices.Concat(postgresTools(), mysqlTools(), otherSQLClients(), documentStores(), keyValueStores(), hostedDatabases())
}

// queryRules are for a client whose arguments may hold statements.
func queryRules(more ...Rule) []Rule {
	return append(more,
		Rule{If: erasesData, Earns: Destructive},
		Rule{Words: []string{"-h*", "--host*", "postgres://*", "postgresql://*", "mongodb*://*", "redis*://*"}, Earns: Network},
	)
}

func erasesData(c *Call) bool {
	return slices.ContainsFunc(c.Parts, func(part Part) bool { return part.Role != Option && Erases(part.Text) })
}

// sendsErasure is erasesData for a client of which only some calls take statements.
func sendsErasure(c *Call) bool {
	return AnyMatches(c.Args, "*sql*", "*query*", "*statement*") && slices.ContainsFunc(c.Parts, func(part Part) bool { return carriesErasure(part.Text) })
}

func postgresTools() []Program {
	// -W and --password only force a prompt.
	connection := func() Options {
		return valued("-d", "-h", "-p", "-U", "--dbname", "--host", "--port", "--username").
			and(Options{"-W": Flag, "--password": Flag, "-w": Flag, "--no-password": Flag})
	}
	common := connection()
	return []Program{
		{
			Names:   []string{"psql", "pgcli"},
			Traits:  Queries | Client,
			Options: connection().and(Options{"-c": Value, "--command": Value, "-f": ScriptFile, "--file": ScriptFile}),
			Rules:   queryRules(),
		},
		{Names: []string{"dropdb", "dropuser", "pg_dropcluster"}, Options: common, Earns: Destructive},
		{Names: []string{"pg_restore"}, Options: common, Rules: []Rule{destroysWith("-c", "--clean").lacking("-l", "--list", "-f", "--file")}},
		{Names: []string{"pg_dump", "pg_dumpall", "pg_basebackup", "pg_receivewal", "pg_recvlogical", "pg_amcheck", "createdb", "createuser", "vacuumdb", "reindexdb", "clusterdb"}, Options: common},
		{Names: []string{"pg_resetwal", "pg_rewind", "pg_archivecleanup"}, Rules: []Rule{destroysWithout("-n", "--dry-run", "-V", "--version")}},
		{Names: []string{"pg_ctl", "pg_ctlcluster"}, Rules: []Rule{destroysOnWord("stop", "kill")}},
		{Names: []string{"pgbench"}, Rules: []Rule{destroysWith("-i", "--initialize")}},
	}
}

func mysqlTools() []Program {
	// The password is never the next argument: without one attached, they prompt.
	options := valued("-u", "-h", "-P", "-D", "-e", "--execute").and(Options{"-p": Password | Glued})
	password := Options{"-p": Password | Glued}
	return []Program{
		{Names: []string{"mysql", "mariadb", "mycli", "mysqlsh"}, Traits: Queries, Options: options, Rules: queryRules()},
		{
			Names:     []string{"mysqladmin", "mariadb-admin"},
			Options:   password,
			Passwords: []Place{{After: "password"}},
			Rules:     []Rule{destroysOnWord("drop", "shutdown", "kill")},
		},
		{Names: []string{"mysqlimport", "mariadb-import"}, Options: options, Rules: []Rule{destroysWith("-d", "-D", "--delete", "-r", "--replace")}},
		{Names: []string{"mysqldump", "mysqlcheck", "mysqlshow", "mysqlpump", "mariadb-dump", "mariadb-check", "mariadb-show"}, Options: password},
	}
}

func otherSQLClients() []Program {
	queries := queryRules()
	return []Program{
		{
			Names:  []string{"sqlite3", "sqlite", "litecli", "duckdb"},
			Traits: Queries | WordOptions,
			Rules:  []Rule{{If: erasesData, Without: []string{"-readonly", "--readonly"}, Earns: Destructive}, destroysOnWord(".restore *")},
		},
		{Names: []string{"clickhouse-client", "clickhouse", "cockroach", "usql", "snowsql", "snow", "trino", "presto", "spark-sql", "hive"}, Traits: Queries, Rules: queries},
		{Names: []string{"sqlite-utils"}, Rules: []Rule{destroysOn("drop-*"), {If: erasesData, Earns: Destructive}}},
		{Names: []string{"sqlcmd"}, Traits: Queries, Options: Options{"-P": Password | Optional, "-Q": Value, "-q": Value}, Rules: queries},
		{Names: []string{"bcp", "isql", "tsql"}, Options: Options{"-P": Password | Optional}},
		{Names: []string{"sqlplus"}, Traits: InlineLogin | Queries},
		{Names: []string{"cqlsh", "cypher-shell", "beeline"}, Traits: Queries, Options: Options{"-p": Password | Optional}, Rules: queries},
		{Names: []string{"nodetool"}, Rules: []Rule{destroysOn("decommission", "removenode", "assassinate", "clearsnapshot", "truncatehints", "drain", "stopdaemon")}},
		{Names: []string{"influx"}, Traits: Queries, Rules: queryRules(destroysOn("delete", "* delete"), destroysOn("restore").given("--full"))},
	}
}

func documentStores() []Program {
	password := Options{"-p": Password | Optional}
	return []Program{
		{Names: []string{"mongo", "mongosh"}, Traits: Queries, Options: password, Rules: queryRules()},
		{Names: []string{"mongorestore", "mongoimport"}, Options: password, Rules: []Rule{destroysWith("--drop").lacking("--dryRun")}},
		{Names: []string{"mongofiles"}, Options: password, Rules: []Rule{destroysOn("delete", "delete_id")}},
		{Names: []string{"mongodump", "mongoexport", "mongostat", "mongotop"}, Options: password},
		{Names: []string{"neo4j-admin"}, Rules: []Rule{destroysWith("--overwrite-destination", "--force")}},
		{Names: []string{"solr"}, Rules: []Rule{destroysOn("delete", "stop", "zk rm")}},
		{Names: []string{"elasticsearch-node", "opensearch-node"}, Rules: []Rule{destroysOn("repurpose", "unsafe-bootstrap", "detach-cluster", "remove-*")}},
	}
}

func keyValueStores() []Program {
	return []Program{
		{
			Names:     []string{"redis-cli", "valkey-cli", "keydb-cli"},
			Traits:    Queries,
			Options:   valued("-h", "-p", "-n", "-s", "-u", "-r", "-i", "--pattern").and(Options{"-a": Password}),
			Passwords: []Place{{After: "auth"}, {Prefix: ">"}}, // ACL SETUSER takes >password
			Rules:     queryRules(Rule{If: redisErases, Earns: Destructive}),
		},
		{Names: []string{"redis-benchmark"}, Options: Options{"-a": Password}},
		{
			Names:   []string{"etcdctl"},
			Options: Options{"--user": Login},
			Rules:   []Rule{destroysOn("del", "rm", "rmdir", "compact*", "member remove", "user delete", "role delete", "lease revoke", "snapshot restore", "auth disable")},
		},
	}
}

// redisErases reads Redis's commands, which have no letter case.
func redisErases(c *Call) bool {
	lower := Call{Parts: slices.Clone(c.Parts)}
	for i := range lower.Parts {
		lower.Parts[i].Text = strings.ToLower(lower.Parts[i].Text)
	}
	return lower.saysAny("del", "unlink", "getdel", "hdel", "xdel", "srem", "lrem", "zrem*", "ltrim", "xtrim", "swapdb", "shutdown",
		"replicaof", "slaveof", "config set", "script flush", "function flush", "function delete", "cluster reset", "cluster forget",
		"cluster flushslots", "acl deluser", "client kill", "xgroup destroy", "debug segfault", "json.del", "ft.dropindex")
}
