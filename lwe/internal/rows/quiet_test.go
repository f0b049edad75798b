//go:build realmail

package rows

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/bench"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/internal/realmail"
)

// readAll has the server hand over every mail in an inbox, as far as the interest goes, and returns their number.
func (f *firm) readAll(address string, interest mailbox.Interest) (mails int) {
	box, err := mailbox.Dial(f.Context(), f.account(address), func(context.Context) (string, error) { return realmail.Password, nil })
	f.must(err)
	defer box.Close()
	f.must(box.Fetch(f.Context(), mailbox.Marks{mailbox.Everything: "yes"}, func(head []byte, _ bool) mailbox.Interest {
		if !strings.Contains(string(head), "From: "+address) { // not what their own LWE has filed
			mails++
		}
		return interest
	}, func(mailbox.Batch) error { return nil }))
	return mails
}

func BenchmarkRowQuiet(b *testing.B) {
	const perDay = 50
	f, servers := onRealServers(b)
	empty, full, days := f.join("empty"), f.join("full"), bench.Scaled(100_000/perDay)
	empty.sync()
	full.sync()
	stocker, err := servers.Stocker(full.address)
	f.must(err)
	for day := range days {
		raw := fmt.Sprintf("From: ann@example.org\r\nTo: %s\r\nSubject: Minutes %d\r\n\r\n%s", full.address, day,
			strings.Repeat("Nothing was decided.\r\n", 100))
		f.must(stocker.Put([]byte(raw), time.Now().AddDate(0, 0, day-days), perDay))
	}
	if mails := f.readAll(full.address, mailbox.Skip); mails != days*perDay {
		f.Fatalf("the mailbox holds %d mails, not %d", mails, days*perDay)
	}
	f.settle()
	// Dovecot reads a Maildir again for as long as its last change is too recent for the folder's time to show another.
	time.Sleep(3 * time.Second)
	f.settle()
	times := map[*person][]time.Duration{}
	for range 51 {
		for _, p := range f.people {
			times[p] = append(times[p], bench.Time(func() {
				if report := p.sync(); report.Received+report.Sent > 0 {
					f.Fatalf("a sync with nothing new reports %+v", report)
				}
			}))
		}
	}
	empty.requests(f.path(purchasePath), full.address, 0, f.file(0, documentSize))
	f.settle()
	full.hasAll(1)
	ours, peer := bench.Median(times[full]), bench.Median(times[empty])
	bench.Report(b, bench.Row{
		Work: fmt.Sprintf("A sync with nothing new in a mailbox of %d mails on Dovecot", days*perDay), Target: "Within twice an empty mailbox's",
		Ours: fmt.Sprintf("%s (%s)", bench.Duration(ours), ratio(ours, peer)), Peer: "empty: " + bench.Duration(peer), Met: ours <= 2*peer,
	})
}
