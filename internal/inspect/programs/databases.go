package programs

import (
	"slices"
	"strings"
)

// databases are the clients and tools of databases and queues.
func databases() []Program {
	queries := []Rule{
		{If: erasesData, Earns: Destructive},
		{Words: []string{"-h*", "--host*", "postgres*", "mongodb*", "redis://*"}, Earns: Network},
	}
	mysql := valued("-u", "-h", "-P", "-D", "-e").and(Options{"-p": Password | Glued})
	password := Options{"-p": Password | Optional}
	redisPasswords := []Place{{After: "auth"}, {Prefix: ">"}} // ACL SETUSER takes >password
	return []Program{
		{
			Names:   []string{"psql"},
			Traits:  Queries | Client,
			Options: valued("-c", "-d", "-h", "-p", "-U").and(Options{"-f": ScriptFile, "--file": ScriptFile}),
			Rules:   queries,
		},
		{Names: []string{"dropdb"}, Earns: Destructive},
		{Names: []string{"mysql", "mariadb"}, Traits: Queries, Options: mysql, Rules: queries},
		{Names: []string{"mysqladmin", "mariadb-admin"}, Options: Options{"-p": Password | Glued}, Passwords: []Place{{After: "password"}}},
		{Names: []string{"mysqldump", "mysqlimport", "mysqlcheck", "mysqlshow", "mysqlpump", "mysqlsh", "mariadb-dump"}, Options: Options{"-p": Password | Glued}},
		{Names: []string{"sqlite3", "clickhouse-client"}, Traits: Queries, Rules: queries},
		{Names: []string{"sqlcmd"}, Traits: Queries, Options: Options{"-P": Password | Optional}, Rules: queries},
		{Names: []string{"bcp", "isql", "tsql"}, Options: Options{"-P": Password | Optional}},
		{Names: []string{"sqlplus"}, Traits: InlineLogin},
		{Names: []string{"mongo", "mongosh"}, Traits: Queries, Options: password, Rules: queries},
		{Names: []string{"mongodump", "mongorestore", "mongoexport", "mongoimport", "cqlsh", "cypher-shell", "beeline", "rabbitmqadmin"}, Options: password},
		{Names: []string{"redis-cli", "valkey-cli"}, Traits: Queries, Options: Options{"-a": Password}, Passwords: redisPasswords, Rules: queries},
		{Names: []string{"redis-benchmark"}, Options: Options{"-a": Password}},
		{Names: []string{"etcdctl"}, Options: Options{"--user": Login}},
		{Names: []string{"rabbitmqctl"}, Passwords: []Place{{After: "add_user", Skip: 1}, {After: "change_password", Skip: 1}}},
		{Names: []string{"mosquitto_pub", "mosquitto_sub"}, Options: Options{"-P": Password}},
	}
}

func erasesData(c *Call) bool { return slices.ContainsFunc(c.Args[1:], Erases) }

// Erases reports whether a database statement removes data.
func Erases(statement string) bool {
	keywords := []string{"DROP", "TRUNCATE", "DELETE", "FLUSHALL", "FLUSHDB"}
	for part := range strings.SplitSeq(statement, ";") {
		first, _, _ := strings.Cut(strings.TrimSpace(part), " ")
		if slices.ContainsFunc(keywords, func(keyword string) bool { return strings.EqualFold(first, keyword) }) {
			return true
		}
	}
	return false
}
