package powers

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.org/lwe/internal/reach"
	"example.org/lwe/internal/sandbox"
)

type ledger struct {
	Database
	spoilt, refusal error
	committed       bool
}

func (l *ledger) Spoilt() error { return l.spoilt }

func (l *ledger) Commit() error {
	l.committed = l.refusal == nil
	return l.refusal
}

func TestAFailureInOneDatabaseChangesNoOtherUnlessItSaysSo(t *testing.T) {
	for _, c := range []struct {
		stock ledger
		want  string
	}{
		{ledger{spoilt: errors.New("duplicate key")}, "stock was not changed: duplicate key"},
		{ledger{refusal: errors.New("a late check")}, "stock was not changed: a late check; the changes to orders were kept"},
		{ledger{refusal: reach.ErrUnconfirmed}, "stock may have been changed"},
	} {
		orders := &ledger{}
		p := Powers{Allowed: []string{"write:orders", "write:stock"}, databases: map[string]Database{"orders": orders, "stock": &c.stock}}
		said := fmt.Sprint(p.Commit())
		if !strings.Contains(said, c.want) || orders.committed != strings.Contains(said, "orders were kept") || orders.committed == (c.stock.spoilt != nil) {
			t.Errorf("got %q with orders committed: %v; want %q", said, orders.committed, c.want)
		}
	}
}

type says string

func (s says) Ask(context.Context, sandbox.Question) (string, error) { return string(s), nil }

func (says) Progress(sandbox.Progress) {}

func TestYesAndNoAreTakenAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[says]string{"Y": "yes", "true": "yes", "n": "no", "False": "no", "NO": "no", "maybe": ""} {
		p := Powers{Person: typed}
		if got, err := p.Ask(t.Context(), sandbox.Question{Text: "Sure?", Choices: []string{"yes", "no"}}); got != want {
			t.Errorf("%q: got %q, %v", typed, got, err)
		}
	}
}
