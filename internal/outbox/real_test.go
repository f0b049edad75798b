//go:build realmail

package outbox

import (
	"testing"

	"example.org/lwe/internal/realmail"
)

func TestPostfix(t *testing.T) {
	servers := realmail.Start(t)
	a := servers.Account(ann)
	for _, scheme := range []string{"smtp", "smtps"} {
		a.Send = servers.Server(scheme)
		refusalsLeaveTheConnectionUsable(t, a)
	}
	refusedAs(t, connect(t, a).Send(t.Context(), ann, "bob@example.net", []byte(letter)), Never, "does not pass on")
}
