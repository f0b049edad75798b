package mailbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

const (
	peekSize   = 64 << 10
	batchMails = 200
	batchBytes = 8 << 20
	maxMail    = 64 << 20
	// attempts is how often a mail must fail, each time on a connection that has just worked, to be set aside.
	attempts = 3
	// failuresInARow is when to suspect the server instead of the mails, and to leave the rest for the next Fetch.
	failuresInARow = 5
)

// ErrTooLarge is the Err of a mail that is too large to fetch.
var ErrTooLarge = errors.New("the mail is over 64 MB; save its .lwe attachment with your mail program, and open that")

// portion is how much of a mail to ask for.
type portion int

const (
	header portion = iota
	start
	whole
	nothing
)

// answer is what a server gave of one mail.
type answer struct {
	data []byte
	// size is that of the whole mail, by the server's word. It comes with the header.
	size int64
	// cut says that the connection ended within data.
	cut      bool
	gone     bool
	tooLarge bool
}

// source is what a reading needs of a protocol.
type source interface {
	// reach connects again if need be, and opens the place's folder. It reports false if that is gone.
	reach(ctx context.Context, place string) (bool, error)
	// get fetches from the folder last reached, and returns what it got even with an error. A whole mail may come
	// back cut, and is then asked for again from offset.
	get(ctx context.Context, places []string, p portion, offset int) (map[string]answer, error)
	loose(place string) bool
}

// item is one mail on its way through the filter.
type item struct {
	place string
	// marks are to be saved once the mail is dealt with.
	marks Marks
	// failed counts the earlier fetches in which it failed.
	failed int
	needs  portion
	size   int64
	raw    []byte
	err    error
}

// reading is one Fetch: it filters mails, gathers them into batches, and gets past those that fail.
type reading struct {
	source source
	filter Filter
	take   func(Batch) error
	now    time.Time

	batch    Batch
	bytes    int
	failures int
}

func (r *reading) mark(marks Marks) {
	if r.batch.Marks == nil {
		r.batch.Marks = Marks{}
	}
	maps.Copy(r.batch.Marks, marks)
}

func (r *reading) flush() error {
	batch := r.batch
	r.batch, r.bytes = Batch{}, 0
	if len(batch.Mails)+len(batch.Marks)+len(batch.Unopened) == 0 {
		return nil
	}
	return r.take(batch)
}

// read deals with mails of one folder, in order. It asks for many at once, and then singly for whatever is missing.
func (r *reading) read(ctx context.Context, items []*item) error {
	for rest := range slices.Chunk(items, batchMails) {
		for _, p := range []portion{header, start} {
			if err := r.prefetch(ctx, rest, p); err != nil {
				return err
			}
		}
		for len(rest) > 0 {
			n := fitting(rest)
			if err := r.readGroup(ctx, rest[:n]); err != nil {
				return err
			}
			rest = rest[n:]
		}
	}
	return nil
}

// fitting counts the first items that make one batch.
func fitting(items []*item) int {
	var total int64
	for i, it := range items {
		if it.needs == whole || it.raw != nil {
			total += it.size
		}
		if total > batchBytes && i > 0 {
			return i
		}
	}
	return len(items)
}

func (r *reading) readGroup(ctx context.Context, group []*item) error {
	if err := r.prefetch(ctx, group, whole); err != nil {
		return err
	}
	for _, it := range group {
		if err := r.complete(ctx, it); err != nil {
			return errors.Join(err, r.flush())
		}
		if err := r.add(it); err != nil {
			return err
		}
		if r.failures >= failuresInARow {
			return errors.Join(fmt.Errorf("several mails in a row could not be fetched: %w", it.err), r.flush())
		}
	}
	return r.flush()
}

func (r *reading) prefetch(ctx context.Context, items []*item, p portion) error {
	var places []string
	for _, it := range items {
		if it.needs == p {
			places = append(places, it.place)
		}
	}
	if len(places) < 2 {
		return nil
	}
	if there, err := r.source.reach(ctx, places[0]); err != nil || !there {
		return err
	}
	got, _ := r.source.get(ctx, places, p, 0) // What is missing is asked for singly, which finds out why.
	for _, it := range items {
		if a, ok := got[it.place]; ok && !a.cut {
			r.accept(it, a)
		}
	}
	return ctx.Err()
}

// complete fetches what one mail still needs. Its error is the connection's; the mail's own goes into the item.
// An attempt that brought more of the mail does not count, so a large mail gets through a line that keeps dropping.
func (r *reading) complete(ctx context.Context, it *item) error {
	var sofar []byte
	var failure error
	for tries := 0; it.needs != nothing; {
		there, err := r.source.reach(ctx, it.place)
		switch {
		case err != nil:
			return err
		case !there:
			it.needs = nothing
			return nil
		case tries == attempts, tries > 0 && it.failed > 0:
			it.needs, it.err = nothing, failure
			return nil
		}
		got, err := r.source.get(ctx, []string{it.place}, it.needs, len(sofar))
		a, ok := got[it.place]
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case ok && !a.cut:
			if sofar != nil {
				a.data = append(sofar, a.data...)
			}
			r.accept(it, a)
			tries = 0
		case ok && it.needs == whole && len(a.data) > 0:
			sofar, tries = append(sofar, a.data...), 0
		default:
			failure = err
			if err == nil {
				failure = errors.New("the mail server lists it, but does not hand it over")
			}
			tries++
		}
	}
	return nil
}

// accept takes in the portion that a mail needed, and decides on the next.
func (r *reading) accept(it *item, a answer) {
	got := it.needs
	it.needs = nothing
	switch {
	case a.gone:
	case a.tooLarge:
		it.err = ErrTooLarge
	case got == whole:
		it.raw = a.data
	case got == header:
		it.size = a.size
		switch r.filter(a.data, false) {
		case Peek:
			it.needs = start
		case Take:
			it.needs = whole
		}
	case r.filter(a.data[:min(len(a.data), peekSize)], true) != Take:
	case int64(len(a.data)) == it.size && len(a.data) < peekSize:
		it.raw = a.data
	default:
		it.needs = whole
	}
	if it.needs == whole && it.size > maxMail {
		it.needs, it.err = nothing, ErrTooLarge
	}
}

// add puts a finished item into the batch. A mail that keeps failing is reported only the first time.
func (r *reading) add(it *item) error {
	if r.bytes > 0 && r.bytes+len(it.raw) > batchBytes {
		if err := r.flush(); err != nil {
			return err
		}
	}
	r.mark(it.marks)
	if it.err != nil && !errors.Is(it.err, ErrTooLarge) {
		r.mark(r.retryLater(it))
		if it.failed > 0 {
			return nil
		}
		r.failures++
	} else {
		r.failures = 0
	}
	if it.raw != nil || it.err != nil {
		mail := Mail{Place: it.place, Loose: r.source.loose(it.place), Raw: it.raw, Err: it.err}
		r.batch.Mails = append(r.batch.Mails, mail)
		r.bytes += len(it.raw)
		it.raw = nil
	}
	return nil
}

func refetch(ctx context.Context, s source, places []string) ([]Mail, error) {
	r := reading{source: s}
	var mails []Mail
	for _, place := range places {
		it := &item{place: place, needs: whole}
		if err := r.complete(ctx, it); refused(err) { // Its folder cannot be opened.
			it.err = err
		} else if err != nil {
			return nil, err
		}
		if it.raw != nil || it.err != nil {
			mails = append(mails, Mail{Place: place, Loose: s.loose(place), Raw: it.raw, Err: it.err})
		}
	}
	return mails, nil
}
