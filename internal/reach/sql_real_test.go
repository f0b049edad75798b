//go:build realmail

package reach_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.org/lwe/internal/reach"
	"example.org/lwe/internal/reach/reachtest"
	"example.org/lwe/internal/realmail"
	"example.org/lwe/internal/sandbox"
)

func TestStatementsOnPostgreSQL(t *testing.T) {
	server := realmail.Postgres(t, `CREATE TABLE articles (name text PRIMARY KEY, price numeric, since date, tags jsonb);
		INSERT INTO articles VALUES ('lens', 12.50, '2026-03-02', '["glass"]'), ('O''Brien', NULL, NULL, NULL)`)
	network := reachtest.New(t)
	network.Route("127.0.0.1:5432", server)
	network.Route("10.0.0.7:5432", server)
	connect := func(host, password string, write, plain bool) (*reach.Database, error) {
		address := "postgres://" + realmail.DatabaseUser + "@" + host + ":5432/postgres?sslmode=disable"
		d, err := network.Net().Connect(t.Context(), address, password, write, plain, reach.NewAllowance(1<<20))
		if err == nil {
			t.Cleanup(d.Close)
		}
		return d, err
	}
	open := func(write bool) *reach.Database {
		d, err := connect("127.0.0.1", realmail.Password, write, false)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
	gives := func(d *reach.Database, statement, want string, parameters ...string) {
		t.Helper()
		q := sandbox.Query{Statement: statement, Change: strings.HasPrefix(statement, "UPDATE")}
		for _, p := range parameters {
			q.Parameters = append(q.Parameters, json.RawMessage(p))
		}
		rows, err := d.Run(t.Context(), q)
		if got := fmt.Sprintf("%s %d %v", rows.Rows, rows.Changed, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %.300s, want %s", statement, got, want)
		}
	}

	reader := open(false)
	gives(reader, "SELECT * FROM articles WHERE price > $1", `[{"name":"lens","price":12.50,"since":"2026-03-02","tags":["glass"]}]`, "1.5")
	gives(reader, "SELECT name, price FROM articles WHERE name = $1", `[{"name":"O'Brien","price":null}]`, `"O'Brien"`)
	gives(reader, "SELECT name FROM articles WHERE name = $1", "[] 0 <nil>", `"' OR ''='"`)
	gives(reader, "SELECT $1::int IS NULL AS a, $2::bool AS b, 'NaN'::float8 AS c", `{"a":true,"b":true,"c":"NaN"}`, "null", "true")
	gives(reader, "SELECT $1::int, $2::int", "expected 2 arguments", "1")
	gives(reader, "SELECT a.name, b.name FROM articles a, articles b", `two columns named "name"`)
	gives(reader, "SELECT nme FROM articles", `column "nme" does not exist`)
	for _, preparation := range []string{"SELECT 1", "SET TRANSACTION READ WRITE", "SET default_transaction_read_only = off", "COMMIT"} {
		_, _ = reader.Run(t.Context(), sandbox.Query{Statement: preparation})
		gives(reader, "DELETE FROM articles", "read-only transaction")
	}
	gives(reader, "COMMIT; DELETE FROM articles", "multiple commands")
	gives(open(false), "SELECT repeat('x', 1000) FROM generate_series(1, 100000)", "passes the 1 MB")

	const price = "SELECT price FROM articles WHERE name = 'lens'"
	dropped := open(true)
	gives(dropped, "UPDATE articles SET price = $1", "2 <nil>", "1")
	dropped.Close()
	gives(reader, price, "12.50")
	broken := open(true)
	gives(broken, "UPDATE articles SET price = 2", "2 <nil>")
	gives(broken, "UPDATE articles SET name = 'lens'", "duplicate key")
	gives(broken, price, "were kept: duplicate key")
	for _, err := range []error{broken.Spoilt(), broken.Commit()} {
		if err == nil || !strings.Contains(err.Error(), "none of its changes were kept: duplicate key") {
			t.Errorf("after a failed statement: %v", err)
		}
	}
	ended := open(true)
	gives(ended, "COMMIT", "<nil>")
	if err := ended.Commit(); !errors.Is(err, reach.ErrUnconfirmed) {
		t.Errorf("committing a transaction that has ended: %v", err)
	}
	writer := open(true)
	gives(writer, "SAVEPOINT before", "<nil>")
	gives(writer, "UPDATE articles SET name = 'lens'", "duplicate key")
	gives(writer, "ROLLBACK TO before", "<nil>")
	if err := writer.Spoilt(); err != nil {
		t.Errorf("after going back to a savepoint: %v", err)
	}
	gives(writer, "UPDATE articles SET price = $1 WHERE name = $2", "1 <nil>", "13.25", `"lens"`)
	if err := writer.Commit(); err != nil {
		t.Fatal(err)
	}
	gives(reader, price, "13.25")

	if _, err := connect("127.0.0.1", "wrong", false, false); err == nil || !strings.Contains(err.Error(), "password authentication failed") {
		t.Errorf("with a wrong password: %v", err)
	}
	if _, err := connect("10.0.0.7", realmail.Password, false, false); err == nil || !strings.Contains(err.Error(), "only encrypted") {
		t.Errorf("unencrypted to another computer: %v", err)
	}
	if _, err := connect("10.0.0.7", realmail.Password, false, true); err != nil {
		t.Errorf("unencrypted under a contract that allows it: %v", err)
	}
}
