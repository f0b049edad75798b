package lwe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/search"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

var sortings = map[Column]store.Sorting{
	"": store.ByUpdated, UpdatedColumn: store.ByUpdated, StartedColumn: store.ByStarted, TitleColumn: store.ByTitle,
	PathColumn: store.ByPath, StateColumn: store.ByState, HolderColumn: store.ByHolder, DueColumn: store.ByDue,
	MailColumn: store.ByTrouble,
}

// Overview returns a page of the threads in which the person takes part.
func (e *Engine) Overview(ctx context.Context, q Query) (Overview, error) {
	return choose(ctx, e, q, func(tx *home.Tx, c choice) Overview {
		return Overview{Total: tx.Count(c.selection), Rows: each(c.page(tx), func(id string) OverviewRow {
			row := describeRow(tx, id)
			if c.terms != nil {
				found := index.Found(tx, id, c.terms)
				row.FoundIn, row.Excerpt = found.Where, found.Text
			}
			return row
		})}
	})
}

// Facets returns the paths that have threads, and the people who hold tasks.
func (e *Engine) Facets() (Facets, error) {
	return read(e, func(tx *home.Tx) (Facets, error) { return Facets{Paths: tx.Paths(), Holders: tx.Holders()}, nil })
}

func describeRow(tx *home.Tx, id string) OverviewRow {
	s := tx.Summary(id)
	row := OverviewRow{Thread: describeThread(tx, s, tx.Progress(id)), Started: s.Started, Due: s.Due()}
	row.Late = !row.Due.IsZero() && row.Due.Before(tx.Now)
	for _, trouble := range tx.Troubles(id) {
		row.Trouble = append(row.Trouble, Trouble{To: trouble.Peer, Note: trouble.Why})
	}
	return row
}

// choice is a query that has been understood, and whose search has been run.
type choice struct {
	Query
	terms     search.Query
	selection store.Selection
}

func (c choice) page(tx *home.Tx) []string {
	return tx.Page(c.selection, sortings[c.Sort], c.Reverse, c.Offset, c.Limit)
}

// choose gives work the threads of a query, on a snapshot.
func choose[T any](ctx context.Context, e *Engine, q Query, work func(*home.Tx, choice) T) (none T, err error) {
	c := choice{Query: q}
	filter := store.Filter{States: q.States, Mine: q.Mine, Trouble: q.Trouble, Since: q.Since, Before: q.Before}
	if err := q.check(); err != nil {
		return none, err
	}
	if q.Holder != "" {
		if filter.Holder, err = patterns.Address(q.Holder); err != nil {
			return none, err
		}
	}
	if strings.TrimSpace(q.Search) != "" {
		if c.terms, err = search.Parse(q.Search); err != nil {
			return none, err
		}
		if err := index.CatchUp(ctx, e.home, q.Progress); err != nil {
			return none, err
		}
		filter.Match = c.terms.Match()
	}
	return read(e, func(tx *home.Tx) (T, error) {
		if filter.Path, err = pathNamed(tx, q.Path); err != nil {
			return none, err
		}
		if q.Late {
			filter.DueBefore = tx.Now
		}
		c.selection = tx.Select(filter)
		return work(tx, c), nil
	})
}

func (q Query) check() error {
	states := []patterns.State{patterns.Running, patterns.Paused, patterns.Failed, patterns.Finished, patterns.Cancelled}
	for _, state := range q.States {
		if !slices.Contains(states, state) {
			return fmt.Errorf("%q is no state; choose from: running, paused, failed, finished, cancelled", state)
		}
	}
	if _, known := sortings[q.Sort]; !known {
		return fmt.Errorf("%q is no column; choose from: updated, started, title, path, state, holder, due, mail", q.Sort)
	}
	if q.Offset < 0 || q.Limit < 0 {
		return errors.New("a page cannot begin or end before the first thread; give a number from 0")
	}
	return nil
}

// pathNamed finds a path that has threads, whatever the case and accents of what was typed.
func pathNamed(tx *home.Tx, typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	paths := tx.Paths()
	if slices.Contains(paths, typed) {
		return typed, nil
	}
	if i := slices.IndexFunc(paths, func(name string) bool { return search.Fold(name) == search.Fold(typed) }); i >= 0 {
		return paths[i], nil
	}
	return "", fmt.Errorf("no thread follows a path called %q; choose from: %s", typed, cmp.Or(strings.Join(paths, ", "), "none yet"))
}
