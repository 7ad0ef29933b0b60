package programs

import (
	"strings"
	"testing"
)

func TestErases(t *testing.T) {
	for statements, want := range map[string]bool{
		"UPDATE users SET admin = true":                         true,
		"alter table t drop column c":                           true,
		"select 1; drop table t":                                true,
		"WITH x AS (DELETE FROM t RETURNING *) SELECT 1":        true,
		"/* tidy */ TRUNCATE t":                                 true,
		"EXPLAIN ANALYZE DELETE FROM t":                         true,
		`SELECT 'a\'; DROP TABLE t; --'`:                        true,
		"db.users.drop()":                                       true,
		"db['users'].deleteMany({})":                            true,
		"MATCH (n) DETACH DELETE n":                             true,
		"SELECT 'drop table t' -- ; delete from t":              false,
		"SELECT deleted_at, truncate(a, 2) FROM t":              false,
		"SELECT * FROM t FOR UPDATE":                            false,
		"EXPLAIN DELETE FROM t":                                 false,
		"ALTER TABLE t ALTER c DROP NOT NULL":                   false,
		"CREATE TABLE t (a int REFERENCES u ON DELETE CASCADE)": false,
		"db.users.find({state: 'drop'})":                        false,
		"":                                                      false,
	} {
		if got := Erases(statements); got != want {
			t.Errorf("Erases(%q) = %v, want %v", statements, got, want)
		}
	}
}

func TestReadOnlyDatabaseLosesNothing(t *testing.T) {
	call := Match([]string{"sqlite3", "-readonly", "a.db", "DROP TABLE t"})
	if got := call.Effects(); got != 0 {
		t.Errorf("got effects %b, want none", got)
	}
}

// No text that follows a complete statement can hide it.
func FuzzErases(f *testing.F) {
	for _, seed := range []string{"/*", "/*/", "'", `"\`, "-- a", "(((", "ALTER", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Erases(text)
		if statements := "DROP TABLE t;" + text; !Erases(statements) {
			t.Errorf("Erases(%q) = false, want true", statements)
		}
	})
}

func BenchmarkErases(b *testing.B) {
	for name, repeats := range map[string]int{"1x": 100, "100x": 10_000} {
		statements := strings.Repeat("SELECT (a) FROM t WHERE b = 'c'\n", repeats)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(statements)))
			for b.Loop() {
				Erases(statements)
			}
		})
	}
}
