package index

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/search"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const (
	// digestBatch is how many threads are digested in one transaction, which anything else has to wait for.
	digestBatch = 25
	// maxWords bounds what is searched of one thread, in bytes, and batchWords is what ends a batch early.
	maxWords, batchWords = 4 << 20, 512 << 10
	// quiet is how long after a round the digests are brought up to date.
	quiet = 3 * time.Second
)

// CatchUp digests the threads that have changed. It is left out of settling, since reading files is slow and most
// steps are followed by another before anyone searches. Progress may be nil.
func CatchUp(ctx context.Context, h *home.Home, progress func(done, total int)) error {
	total, err := home.Read(h, func(tx *home.Tx) (int, error) { return tx.CountStale(), nil })
	for done := 0; err == nil && done < total; err = cmp.Or(err, ctx.Err()) {
		var n int
		if n, err = DigestSome(h); n == 0 {
			break
		}
		if done += n; progress != nil {
			progress(min(done, total), total)
		}
	}
	return err
}

// Follow catches up whenever a round has been followed by a quiet moment, until ctx ends.
func Follow(ctx context.Context, h *home.Home, rounds <-chan struct{}) {
	var calm <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-rounds:
			calm = time.After(quiet)
		case <-calm:
			for more := true; more && ctx.Err() == nil && len(rounds) == 0; {
				n, err := DigestSome(h)
				more = n > 0 && err == nil // the next search meets the error again, and reports it
			}
		}
	}
}

// DigestSome digests a few of the threads that have changed, the newest first, and returns how many.
func DigestSome(h *home.Home) (int, error) {
	stale, err := home.Read(h, func(tx *home.Tx) ([]store.Digest, error) { return tx.Stale(digestBatch), nil })
	if err != nil || len(stale) == 0 {
		return 0, err
	}
	var made []store.Digest
	size := 0
	for _, digest := range stale {
		g := gathering{Digest: digest}
		if err := h.View(func(tx *home.Tx) error { g.gather(tx, tx.Thread(g.Thread)); return nil }); err != nil {
			return 0, err
		}
		g.fold()
		if made, size = append(made, g.Digest), size+len(g.Words); size >= batchWords {
			break
		}
	}
	return len(made), h.Update(func(tx *home.Tx) error {
		for _, digest := range made {
			tx.SaveDigest(digest)
		}
		return nil
	})
}

// gathering is a digest in the making, with the files that are read once the transaction is over.
type gathering struct {
	store.Digest
	files []namedContent
}

type namedContent struct {
	name    string
	content store.Content
}

func (g *gathering) add(where, text string) {
	if passage := (store.Passage{Where: where, Text: text}); text != "" && !slices.Contains(g.Passages, passage) {
		g.Passages = append(g.Passages, passage)
	}
}

// gather takes what the person may read of a thread.
func (g *gathering) gather(tx *home.Tx, t *patterns.Thread) {
	if t.Path() == nil {
		return
	}
	values, history := tx.Values(t.ID()), t.History()
	sheet := t.Overview(values, tx.Addresses()...)
	g.add("", strings.Join([]string{sheet.Title(), t.Path().Name(), t.Result(), home.Short(t.ID())}, " "))
	for _, entry := range sheet.Entries() {
		g.add(Heading(entry), Plainly(entry.Field, entry.Value))
	}
	for _, file := range sheet.Files() {
		g.add("File", file.Name)
		g.files = append(g.files, namedContent{file.Name, tx.Content(t.ID(), file.Versions[0])})
	}
	for _, role := range t.Cast() {
		g.add(role.Label, strings.Join(role.People, ", "))
	}
	for _, task := range t.Tasks() {
		g.add("Now at", task.Title+", with "+task.Holder)
	}
	comments := map[string]string{}
	for _, me := range tx.Addresses() {
		for _, v := range t.Versions(me) {
			if v.Part == patterns.CommentPart {
				text, _ := values(v)
				comments[v.Step] = text.String()
			}
		}
	}
	for _, event := range history {
		by := cmp.Or(event.For, event.By)
		g.add("Comment by "+by, cmp.Or(comments[event.ID], event.Reason))
		g.add("A step by", by)
	}
	g.Stays = staysOf(t, history)
}

// fold makes the words, and adds the text of the files.
func (g *gathering) fold() {
	var words strings.Builder
	room := func(text string) string { return text[:min(len(text), max(maxWords-words.Len(), 0))] }
	for i, passage := range g.Passages {
		g.Passages[i].Text = room(passage.Text)
		words.WriteString(search.Fold(g.Passages[i].Text) + "\n")
	}
	for _, file := range g.files {
		if words.Len() >= maxWords {
			break
		}
		if text := room(file.text()); text != "" {
			g.Passages = append(g.Passages, store.Passage{Where: file.name})
			words.WriteString(search.Fold(text) + "\n")
		}
	}
	g.Words = words.String()
}

// text is empty for a file that cannot be read, as when it has just been purged. The rest can still be found.
func (f namedContent) text() string {
	r, err := f.content.Open()
	if err != nil {
		return ""
	}
	defer r.Close()
	text, _ := search.FileText(f.name, r)
	return text
}

// Found returns the passage of a thread that has the most of a query's terms: with an excerpt, or for the text of a
// file only its name. It is empty where that is the title.
func Found(tx *home.Tx, thread string, q search.Query) store.Passage {
	var best store.Passage
	most, passages := 0, tx.Passages(thread)
	consider := func(passage store.Passage, folded string) {
		if score := q.Score(folded); score > most {
			best, most = passage, score
		}
	}
	for _, passage := range passages {
		if most < len(q) {
			consider(passage, search.Fold(passage.Text))
		}
	}
	if most < len(q) && slices.ContainsFunc(passages, func(p store.Passage) bool { return p.Text == "" }) {
		for i, folded := range strings.SplitN(tx.Words(thread), "\n", len(passages)) {
			consider(passages[i], folded)
		}
	}
	if best.Where == "" {
		return store.Passage{}
	}
	return store.Passage{Where: best.Where, Text: q.Excerpt(best.Text)}
}
