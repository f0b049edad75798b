package store

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/patterns"
)

// Line is what the table of threads is filtered and sorted by. It is kept narrow, since a filter may read every one.
type Line struct {
	Summary
	// SortTitle is the title without case or accents.
	SortTitle string
	// Mine says that the person owns or started it. Readers counts their addresses.
	Mine    bool
	Readers int
}

// SaveLine adds or changes a thread's summary and line. Its edition changes with whatever the person may read of it, which makes
// it stale until [Tx.SaveDigest].
func (tx *Tx) SaveLine(l Line) {
	tx.exec("UPDATE threads SET summary = ?2 WHERE id = ?1 AND summary != ?2", l.Thread, jsonOf(&l.Summary))
	holders := ""
	if len(l.Open) > 0 {
		holders = " " + strings.Join(l.Holders(), " ") + " "
	}
	tx.exec(`INSERT INTO lines (thread, title, path, state, open, mine, holders, due, started, updated, edition)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, concat_ws(' ', ?11,
			(SELECT max(seq) FROM steps WHERE thread = ?1), (SELECT count(*) FROM parts WHERE thread = ?1)))
		ON CONFLICT DO UPDATE SET (title, path, state, open, mine, holders, due, updated, edition) =
			(?2, ?3, ?4, ?5, ?6, ?7, ?8, ?10, excluded.edition)
		WHERE (title, state, mine, holders, due, edition) != (?2, ?4, ?6, ?7, ?8, excluded.edition)`,
		l.Thread, l.SortTitle, l.Path, string(l.State), l.Unfinished(), l.Mine, holders, at(l.Due()), at(l.Started),
		at(l.Updated), l.Readers)
}

// Filter chooses threads. The zero Filter chooses all.
type Filter struct {
	// Match is an FTS5 query.
	Match        string
	States       []patterns.State
	Path, Holder string
	Mine         bool
	// Trouble keeps those in which mail has not got through.
	Trouble bool
	// DueBefore keeps those with an earlier deadline. Since and Before bound when they were started.
	DueBefore, Since, Before time.Time
}

// Selection is a filter made ready for the queries of one transaction.
type Selection struct {
	conditions []string
	args       []any
	// hits counts what a search has found.
	hits int
}

const troubled = `thread IN (SELECT thread FROM links WHERE trouble != '' UNION ALL
	SELECT thread FROM tickets WHERE ticket ->> 'closed' IS NULL AND ticket ->> 'trouble' IS NOT NULL)`

// Select runs the filter's search, if it has one.
func (tx *Tx) Select(f Filter) Selection {
	s := Selection{hits: -1}
	need := func(applies bool, condition string, args ...any) {
		if applies {
			s.conditions, s.args = append(s.conditions, condition), append(s.args, args...)
		}
	}
	if f.Match != "" {
		var found []byte
		found, s.hits = tx.search(f.Match)
		need(true, "substr(?, n, 1) = x'01'", found)
	}
	var states strings.Builder
	for _, state := range f.States {
		states.WriteString(string(state) + " ")
	}
	ongoing := len(f.States) > 0 && !slices.ContainsFunc(f.States, func(s patterns.State) bool { return !Summary{State: s}.Unfinished() })
	need(ongoing || f.Holder != "" || !f.DueBefore.IsZero(), "open")
	need(len(f.States) > 0, "instr(?, state)", states.String())
	need(f.Path != "", "+path = ?", f.Path) // the plus keeps SQLite on the index that has the order
	need(f.Holder != "", "instr(holders, ?)", " "+f.Holder+" ")
	need(f.Mine, "mine")
	need(f.Trouble, troubled)
	need(!f.DueBefore.IsZero(), "due > 0 AND due < ?", at(f.DueBefore))
	need(!f.Since.IsZero(), "started >= ?", at(f.Since))
	need(!f.Before.IsZero(), "started < ?", at(f.Before))
	return s
}

// search returns a byte for each line, which is 1 if it matches. That is several times faster to filter by than a
// subquery, for a word that every thread has.
func (tx *Tx) search(match string) (found []byte, hits int) {
	found = make([]byte, 1+scalar[int](tx, "SELECT coalesce(max(n), 0) FROM lines"))
	numbers := scalar[string](tx, "SELECT coalesce(group_concat(rowid, ' '), '') FROM words WHERE words MATCH ?", match)
	for number := range strings.FieldsSeq(numbers) {
		n, _ := strconv.Atoi(number) // SQLite wrote it
		found[n-1], hits = 1, hits+1
	}
	return found, hits
}

// WithDeadlines narrows a selection to the threads that have any.
func (s Selection) WithDeadlines() Selection {
	s.conditions = append(slices.Clone(s.conditions), "open AND due > 0")
	return s
}

func (s Selection) where() string {
	if len(s.conditions) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(s.conditions, " AND ")
}

// Count returns how many threads are selected.
func (tx *Tx) Count(s Selection) int {
	if s.hits == 0 || s.hits > 0 && len(s.conditions) == 1 {
		return s.hits
	}
	return scalar[int](tx, "SELECT count(*) FROM lines"+s.where(), s.args...)
}

// Sorting is an order of the lines, and its reverse.
type Sorting [2]string

// The orders. Those that lack what is sorted by come last either way.
var (
	ByUpdated = Sorting{"updated DESC, n DESC", "updated, n"}
	ByStarted = Sorting{"started DESC, n DESC", "started, n"}
	ByTitle   = Sorting{"title, n", "title DESC, n DESC"}
	ByPath    = Sorting{"path, n", "path DESC, n DESC"}
	ByState   = Sorting{"open DESC, state, n DESC", "open, state DESC, n"}
	ByHolder  = Sorting{"holders = '', holders, n DESC", "holders = '', holders DESC, n DESC"}
	ByDue     = Sorting{"due = 0, due, n DESC", "due = 0, due DESC, n DESC"}
	ByTrouble = Sorting{troubled + " DESC, n DESC", troubled + ", n DESC"}
)

// Page returns the ids of some selected threads: all from the offset, if limit is 0.
func (tx *Tx) Page(s Selection, by Sorting, reverse bool, offset, limit int) []string {
	if s.hits == 0 {
		return nil
	}
	order := by[0]
	if reverse {
		order = by[1]
	}
	if limit == 0 {
		limit = -1
	}
	return column[string](tx, "SELECT thread FROM lines"+s.where()+" ORDER BY "+order+" LIMIT ? OFFSET ?",
		append(slices.Clone(s.args), limit, offset)...)
}

// Paths returns the names of the paths that have threads.
func (tx *Tx) Paths() []string {
	return recallColumn[string](tx, "SELECT DISTINCT path FROM lines ORDER BY path")
}

// Holders returns everyone who holds a task.
func (tx *Tx) Holders() []string {
	sets := recallColumn[string](tx, "SELECT DISTINCT holders FROM lines WHERE open")
	return slices.Compact(slices.Sorted(strings.FieldsSeq(strings.Join(sets, " "))))
}

// Troubles returns why mail of a thread has not got through.
func (tx *Tx) Troubles(thread string) []Trouble {
	return list(tx, func(t *Trouble) []any { return []any{&t.Peer, &t.Why} },
		`SELECT peer, trouble FROM links WHERE thread = ?1 AND trouble != '' UNION ALL SELECT guest, ticket ->> 'trouble'
		FROM tickets WHERE thread = ?1 AND ticket ->> 'closed' IS NULL AND ticket ->> 'trouble' IS NOT NULL`, thread)
}

// Trouble is why someone has not got their mail.
type Trouble struct{ Peer, Why string }
