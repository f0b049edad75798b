package reach_test

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"testing"

	"example.org/lwe/internal/reach"
)

func TestAScriptDoesNotBeginOrEndItsTransaction(t *testing.T) {
	for statement, refused := range map[string]bool{
		"BEGIN": true, " commit;": true, "-- done\nEND": true, "/* undo */ Rollback work": true, "START TRANSACTION": true,
		"ROLLBACK TO SAVEPOINT a": false, "rollback work to a": false, "SAVEPOINT a": false, "SELECT 'commit'": false,
		"-- commit later\nSELECT 1": false, "/* a */ SELECT CASE WHEN true THEN 1 /* b */ END": false,
	} {
		if err := reach.CheckStatement(statement); (err != nil) != refused {
			t.Errorf("%q: got %v", statement, err)
		}
	}
}

func TestADatabaseThatIsDownIsNamedInPlainWords(t *testing.T) {
	down := reach.Net{Dial: func(context.Context, netip.AddrPort) (net.Conn, error) {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: errors.New("connection refused")}
	}}
	_, err := down.Connect(t.Context(), "postgres://ann@127.0.0.1:5432/stock?sslmode=disable", "", false, false, nil)
	if err == nil || !strings.Contains(err.Error(), "no PostgreSQL server answers at 127.0.0.1:5432 (connection refused); check") {
		t.Errorf("got %v", err)
	}
}
