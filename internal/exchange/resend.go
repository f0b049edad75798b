package exchange

import (
	"fmt"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

const (
	maxResends = 4
	// maxResentPart is the size above which a part is not sent again unasked, since its recipient may merely be on
	// holiday. Only its first byte is, which they answer with a receipt or a request.
	maxResentPart = 1 << 20
	probeLength   = 1
	// keepLetters is how long a sent letter is remembered, to match a bounce.
	keepLetters = 60 * 24 * time.Hour
)

// resendAfter returns how long to wait for a receipt after so many resends.
func resendAfter(resends int) time.Duration {
	const day = 24 * time.Hour
	return [...]time.Duration{2 * time.Hour, day, 3 * day, 7 * day, 7 * day}[min(resends, maxResends)]
}

// Chase queues the requests and resends that are due. The mailbox must just have been read, or it would chase what
// has already come.
func Chase(tx *home.Tx) {
	askForWants(tx)
	for _, link := range tx.LinksToResend(tx.Now) {
		link.ResendAt = time.Time{}
		if link.Resends < maxResends {
			link.Resends++
			requeue(tx, link, maxResentPart)
			continue
		}
		link.Trouble = fmt.Sprintf(
			"%s has never confirmed it, though it was sent %d times. Check that the address is right "+
				"and that they run LWE, then: lwe resend %s",
			link.Peer,
			maxResends+1,
			home.Short(link.Thread),
		)
		tx.SaveLink(link)
		tx.Notify(store.Notice{
			Once: fmt.Sprint("unconfirmed ", link.Thread, link.Peer, tx.Now.Unix()), Thread: link.Thread, Problem: true,
			Text: "The mail for this thread may not have arrived: " + link.Trouble,
		})
	}
	tx.ForgetLetters(tx.Now.Add(-keepLetters))
}

// requeue queues again what a link has sent without a receipt.
func requeue(tx *home.Tx, link store.Link, maxPart int64) {
	for _, item := range tx.Unconfirmed(link.Thread, link.Peer) {
		if item.State != store.Sent {
			continue
		}
		item.State, item.Have = store.Queued, nil
		if part, _ := tx.Part(item.Thread, item.Hash); part.Content.Size > maxPart {
			item.Have = []docpkg.Span{{Offset: probeLength, Length: part.Content.Size - probeLength}}
		}
		tx.SaveItem(item)
	}
	link.Invited, link.Urgency, link.Since = false, store.Urgent, tx.Now
	invite(tx, tx.Thread(link.Thread), &link)
	tx.SaveLink(link)
}

// Resend queues again everything of a thread that has not been confirmed, and asks again for what it lacks.
// It reports whether there was anything.
func Resend(tx *home.Tx, thread string) bool {
	found := guest.Resend(tx, thread)
	for _, link := range tx.Links(thread) {
		if link.Peer != link.Sender && !link.GivenUp() && len(tx.Unconfirmed(thread, link.Peer)) > 0 {
			link.Resends, link.Bounced, link.Trouble = 0, false, ""
			requeue(tx, link, 1<<62)
			tx.Touch(thread) // for what was held back while mail did not reach them
			found = true
		}
	}
	for _, want := range tx.Wants(thread) {
		want.Due, want.Asks = tx.Now, 0
		tx.SaveWant(want)
		found = true
	}
	return found
}
