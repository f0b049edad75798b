package courier

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"

	"example.org/lwe/internal/exchange"
	"example.org/lwe/internal/mailbox"
)

// opening is a batch whose packages are being decrypted and verified, on every processor.
type opening struct {
	mailbox.Batch
	incoming []*exchange.Incoming
	errs     []error
	workers  sync.WaitGroup
}

func (f *fetching) open(batch mailbox.Batch) *opening {
	count := len(batch.Mails)
	o := &opening{Batch: batch, incoming: make([]*exchange.Incoming, count), errs: make([]error, count)}
	var taken atomic.Int64
	for range min(count, runtime.GOMAXPROCS(0)) {
		o.workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < count; i = int(taken.Add(1)) - 1 {
				if mail := &o.Mails[i]; mail.Err == nil {
					o.incoming[i], o.errs[i] = f.reader.Read(mail.Raw)
					if o.errs[i] != nil || !o.incoming[i].Ordinary() {
						mail.Raw = nil
					}
				}
			}
		})
	}
	return o
}

// wait returns once every mail has been opened.
func (o *opening) wait() error {
	o.workers.Wait()
	return cmp.Or(o.errs...)
}

// minAhead is the least number of mails for which it pays to store a batch while the next is being opened. Fewer may
// also be large, and two such batches are not to be held in memory.
const minAhead = 20

// receive starts to open a batch, and meanwhile stores the one before. [fetching.storeAhead] must follow the last.
func (f *fetching) receive(batch mailbox.Batch) error {
	largest := 0
	for _, mail := range batch.Mails {
		largest = max(largest, len(mail.Raw))
	}
	defer collectAround(int64(largest))
	before := f.ahead
	if f.ahead = f.open(batch); before != nil {
		if err := f.take(before, nil); err != nil {
			f.dropAhead() // its marks must not be saved without those before
			return err
		}
	}
	if len(batch.Mails) < minAhead {
		return f.storeAhead()
	}
	return nil
}

func (f *fetching) dropAhead() {
	if f.ahead != nil {
		f.ahead.workers.Wait()
		f.ahead = nil
	}
}

// storeAhead stores the batch that has been received and not stored, if there is one.
func (f *fetching) storeAhead() error {
	o := f.ahead
	if o == nil {
		return nil
	}
	f.ahead = nil
	return f.take(o, nil)
}
