package outbox

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestProvidersRefusals(t *testing.T) {
	for _, c := range []struct {
		reached stage
		said    string
		verdict Verdict
		remedy  string
	}{
		{atContent, "550 5.4.5 Daily user sending limit exceeded.", Quota, "goes later"},
		{atSender, "421 4.7.28 Gmail has detected an unusual rate of mail", Quota, "goes later"},
		{atContent, "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException", Quota, "goes later"},
		{atContent, "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException", Quota, "your own"},
		{atRecipient, "450 4.2.1 The user you are trying to contact is receiving mail too quickly", Later, "recipient"},
		{atRecipient, "552 5.2.2 Mailbox full", Later, "recipient's mailbox"},
		{atContent, "552 5.3.4 Your message exceeded Google's message size limits.", TooLarge, "pieces"},
		{atContent, "552 Requested action aborted", TooLarge, "pieces"},
		{atContent, "552 5.7.0 This message was blocked because its content presents a potential security issue.",
			Never, ".exe"},
		{atRecipient, "550 5.1.1 <attachments@example.org>: Recipient address rejected", Never, "spelling"},
		{atRecipient, "550 5.1.1 User unknown in relay recipient table", Never, "spelling"},
		{atRecipient, "554 5.7.1 <bob@example.net>: Relay access denied", Never, "does not pass on"},
		{atRecipient, "454 4.7.1 Relay access denied", Later, "tried again"},
		{atRecipient, "553 5.7.1 Sender address rejected: not owned by user", Never, "send as"},
		{atContent, "554 5.2.252 SendAsDenied; not allowed", Never, "send as"},
		{atSender, "550 no", Never, "send as"},
		{atContent, "554 no", Never, "IT department"},
		{atRecipient, "451 4.7.1 Greylisted by policy", Later, "tried again"},
	} {
		code, err := strconv.Atoi(c.said[:3])
		must(t, err)
		refusal := classify(c.reached, code, c.said)
		refusedAs(t, refusal, c.verdict, c.remedy)
	}
}

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func TestThirtyAMinuteAndADailyCap(t *testing.T) {
	burst := slices.Repeat([]time.Time{noon.Add(-10 * time.Second)}, 30)
	for name, c := range map[string]struct {
		sent              []time.Time
		perMinute, perDay int
		wait              time.Duration
	}{
		"no limit":           {burst, 0, 0, 0},
		"one left":           {burst[1:], 30, 500, 0},
		"the minute is full": {burst, 30, 500, 50 * time.Second},
		"the day is full":    {append(burst, noon.Add(-23*time.Hour)), 30, 31, time.Hour},
		"a clock was wrong":  {[]time.Time{noon.AddDate(1, 0, 0)}, 1, 1, 0},
	} {
		if wait := NextSlot(c.sent, c.perMinute, c.perDay, noon).Sub(noon); wait != c.wait {
			t.Errorf("%s: the wait is %v, want %v", name, wait, c.wait)
		}
	}
}

func TestSendingAtEachSlotNeverBreaksALimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		perMinute, perDay := rapid.IntRange(1, 5).Draw(t, "minute"), rapid.IntRange(1, 20).Draw(t, "day")
		var sent []time.Time
		now := noon
		for i, pause := range rapid.SliceOfN(rapid.IntRange(0, 90), 30, 60).Draw(t, "pauses") {
			now = NextSlot(sent, perMinute, perDay, now.Add(time.Duration(pause)*time.Second))
			sent = append(sent, now)
			if i >= perMinute && now.Sub(sent[i-perMinute]) < time.Minute ||
				i >= perDay && now.Sub(sent[i-perDay]) < 24*time.Hour {
				t.Fatalf("mail %d went too early", i)
			}
		}
	})
}
