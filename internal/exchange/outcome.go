package exchange

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

const (
	maxRetryDelay = time.Hour
	// giveUpAfter is how long a server may go on saying "later".
	giveUpAfter = 5 * 24 * time.Hour
	// worryAfter is how long it may say so before the person is told, since greylisting passes within minutes.
	worryAfter = time.Hour
	// freeTries is how often a letter may break the connection before it is itself suspected.
	freeTries = 2
)

// eachItem calls change for every unconfirmed item of a letter, and saves what it returns.
func eachItem(tx *home.Tx, letter store.Letter, change func(*store.Item)) {
	for thread, hashes := range letter.Items {
		for _, hash := range hashes {
			if item, listed := tx.Item(thread, letter.Peer, hash); listed && item.State != store.Confirmed {
				change(&item)
				tx.SaveItem(item)
			}
		}
	}
}

func eachLink(tx *home.Tx, letter store.Letter, change func(*store.Link)) {
	for _, thread := range slices.Sorted(maps.Keys(letter.Items)) {
		if link := tx.Link(thread, letter.Peer); len(tx.Unconfirmed(thread, letter.Peer)) > 0 {
			change(&link)
			tx.SaveLink(link)
		}
	}
}

// Sent records that the server has taken a letter. What is filed for one's own devices needs no receipt.
func Sent(tx *home.Tx, letter store.Letter) {
	letter.Sent = tx.Now
	tx.SaveLetter(letter)
	tx.DismissOccasion("deferred " + letter.ID)
	eachItem(tx, letter, func(item *store.Item) {
		if item.State != store.Packed {
			return
		}
		if item.State = store.Sent; letter.Peer == letter.Sender {
			item.State = store.Confirmed
		}
	})
	eachLink(tx, letter, func(link *store.Link) {
		if link.Peer != link.Sender && !link.Invited {
			link.ResendAt, link.Bounced, link.Trouble = tx.Now.Add(resendAfter(link.Resends)), false, ""
		}
	})
}

// Deferred records that the server has told a letter to wait. The same bytes are tried again, with back-off and an end.
func Deferred(tx *home.Tx, letter store.Letter, why string) {
	if tx.Now.Sub(letter.Made) > giveUpAfter && letter.Tries >= 10 {
		Refused(tx, letter, why)
		return
	}
	letter.RetryAt = tx.Now.Add(min(time.Minute<<min(letter.Tries, 10), maxRetryDelay))
	letter.Tries++
	tx.SaveLetter(letter)
	eachLink(tx, letter, func(link *store.Link) {
		if link.Trouble = why; tx.Now.Sub(letter.Made) >= worryAfter {
			tx.Notify(store.Notice{Once: "deferred " + letter.ID, Thread: link.Thread, Problem: true, Text: fmt.Sprintf(
				"The mail to %s has not left yet: %s. LWE keeps trying for five days.", link.Peer, why)})
		}
	})
}

// Interrupted records that the connection broke while a letter was being sent. The same bytes go again. If that keeps
// happening, the letter is cut smaller or held back, since some servers hang up on a mail that they do not want.
func Interrupted(tx *home.Tx, letter store.Letter, why string) {
	switch {
	case letter.Tries < freeTries:
		letter.Tries++
		tx.SaveLetter(letter)
	case !Shrink(tx, letter):
		Deferred(tx, letter, why)
	}
}

// Refused records that the server will not take a letter.
func Refused(tx *home.Tx, letter store.Letter, why string) {
	tx.RemoveLetter(letter)
	tx.DismissOccasion("deferred " + letter.ID)
	eachItem(tx, letter, func(item *store.Item) { item.State = store.Sent })
	bounce(tx, letter, why)
}

// bounce stops the resends of a letter's threads, and tells the person why and what to do.
func bounce(tx *home.Tx, letter store.Letter, why string) {
	eachLink(tx, letter, func(link *store.Link) {
		link.Bounced, link.ResendAt = true, time.Time{}
		link.Trouble = fmt.Sprintf("%s. Once that is put right: lwe resend %s. If the address is wrong, the "+
			"owner corrects it with: lwe reassign %[2]s --role ROLE=ADDRESS", why, home.Short(link.Thread))
		if t := tx.Thread(link.Thread); t.Owner() == link.Peer && t.Steered() {
			link.Trouble = fmt.Sprintf("%s. Once that is put right: lwe resend %s. If you handed the thread to a wrong address: "+
				"lwe hand-over ADDRESS --from %s", why, home.Short(link.Thread), link.Peer)
		}
		tx.Touch(link.Thread)
		tx.Notify(store.Notice{
			Once: "bounce " + letter.ID + link.Thread, Thread: link.Thread, Problem: true,
			Text: fmt.Sprintf("The mail to %s was not delivered: %s.", link.Peer, link.Trouble),
		})
		t := tx.Thread(link.Thread)
		if t.Owner() != link.Peer && !tx.Mine(t.Owner()) {
			tellOwner(tx, t, fmt.Sprintf("mail to %s was not delivered: %.300s", link.Peer, why))
		}
	})
	if !guest.Bounced(tx, letter, why) && len(letter.Items) == 0 && letter.Asked {
		tx.Notify(store.Notice{
			Once: "bounce " + letter.ID, Contact: letter.Peer, Problem: true,
			Text: fmt.Sprintf("The mail to %s was not delivered: %s.", letter.Peer, why),
		})
	}
}

// lettersIn matches a mail server's report to what was sent: by the id that it quotes or, where it quotes none, by
// the thread in the subject and the recipient. An unknown id is that of another device's or another person's letter.
func lettersIn(tx *home.Tx, report *docpkg.Bounce) []store.Letter {
	var letters []store.Letter
	for _, id := range report.IDs {
		if letter, found := tx.Letter(id); found {
			letters = append(letters, letter)
		}
	}
	if len(report.IDs) > 0 || report.Tag == "" {
		return letters
	}
	if ticket, found := tx.Ticket(strings.TrimPrefix(report.Tag, "G-")); found {
		return lettersIn(tx, &docpkg.Bounce{IDs: []string{ticket.Letter}})
	}
	for _, peer := range report.Recipients {
		for _, letter := range tx.LettersTo(peer) {
			for thread := range letter.Items {
				if home.Short(thread) == report.Tag {
					letters = append(letters[:0], letter)
				}
			}
		}
	}
	return letters
}

// takeBounce acts once on the report with that sum, however often its mail is read, and returns the threads concerned.
func takeBounce(tx *home.Tx, report *docpkg.Bounce, sum string) (threads []string) {
	letters := lettersIn(tx, report)
	fresh := len(letters) > 0 && tx.SetTaken(sum[:32])
	for _, letter := range letters {
		threads = append(threads, slices.Sorted(maps.Keys(letter.Items))...)
		switch {
		case !fresh, report.Kind == docpkg.Relayed:
		case report.Kind == docpkg.Delayed:
			eachLink(tx, letter, func(link *store.Link) {
				if !link.Bounced {
					link.Trouble = "their mail server is slow to take it, and yours is still trying"
				}
			})
		case !saysTooLarge(report.Status) || !Shrink(tx, letter):
			bounce(tx, letter, fmt.Sprintf("it came back with %q; %s", report.Said, remedyFor(report.Status)))
		}
	}
	return threads
}

func saysTooLarge(status string) bool { return status == "5.2.3" || status == "5.3.4" }

// remedyFor explains a status code of RFC 3463.
func remedyFor(status string) string {
	if len(status) >= 5 {
		switch detail := status[2:]; {
		case detail == "2.2":
			return "their mailbox is full, so ask them to make room"
		case saysTooLarge(status):
			return "their server takes only smaller mails, so ask them to have its limit raised to 25 MB"
		case detail[0] == '7':
			return "their server blocks it, so ask them to show LWE's page for IT departments to theirs"
		}
	}
	return "check the address with them"
}
