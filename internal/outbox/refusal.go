package outbox

import (
	"slices"
	"strings"
)

// stage is the part of a mail transaction that a reply answers.
type stage int

const (
	atSender stage = iota
	atRecipient
	atContent
)

const (
	tooLarge    = "the mail is too large for it, and must go in smaller pieces"
	wrongSender = "this account may not send under that address: check it, or ask your IT department for the right " +
		`to "send as" it`
	wrongRecipient = "check the spelling of the address, and that it still exists"
)

// rule recognises a refusal by its status code (RFC 3463) or its wording.
type rule struct {
	codes, phrases []string
	verdict        Verdict
	remedy         string
}

// rules are in order of precedence, since providers use one code for several things: Gmail's 552 is also a blocked
// attachment, and Microsoft's "mailbox full" may be the sender's own.
var rules = []rule{
	{phrases: []string{"submission.exception:quotaexceeded", "mapiexceptionshutoffquotaexceeded"}, verdict: Quota,
		remedy: "your own mailbox is full, so it may not send: delete some mail"},
	{phrases: []string{"trying to contact is receiving", "recipient rate limit"}, verdict: Later,
		remedy: "the recipient is getting too much mail just now; it will be tried again"},
	{codes: []string{"5.4.5", "4.7.28", "5.1.90", "5.7.232", "5.7.233"},
		phrases: []string{"sending limit", "sending quota", "submissionquotaexceeded", "submission rate", "rate limit",
			"ratelimit", "daily limit", "daily message", "relay limit", "too many messages", "too many mails",
			"too much mail", "refusequota", "outboundspamexception", "sender quota", "per hour", "per day"},
		verdict: Quota, remedy: "this account has sent as much as its provider allows for now; the rest goes later"},
	{codes: []string{"5.2.2", "4.2.2"},
		phrases: []string{"mailbox full", "mailbox is full", "over quota", "quota exceeded", "out of storage"},
		verdict: Later, remedy: "the recipient's mailbox is full: tell them; it will be tried again"},
	{codes: []string{"5.3.4", "5.2.3"},
		phrases: []string{"too large", "too big", "size limit", "size exceeds", "message size", "maximum size"},
		verdict: TooLarge, remedy: tooLarge},
	{phrases: []string{"security issue", "attachment", "virus", "malware", "file type", "banned"}, verdict: Never,
		remedy: "it blocks something in this mail: take out programs and scripts (such as .exe and .js), or ask " +
			"your IT department to allow .lwe files"},
	{codes: []string{"5.7.60", "5.1.7", "5.1.8"},
		phrases: []string{"sendasdenied", "send as", "sender address", "not owned by", "sender not allowed",
			"from address"},
		verdict: Never, remedy: wrongSender},
	{codes: []string{"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"},
		phrases: []string{"user unknown", "unknown user", "no such user", "does not exist", "domain not found"},
		verdict: Never, remedy: wrongRecipient},
	{phrases: []string{"relay"}, verdict: Never,
		remedy: "it does not pass on mail to that domain: check the address, and that the account uses the " +
			"provider's server for sending (usually port 587 or 465)"},
	{phrases: []string{"spam", "blocklist", "blacklist", "policy"}, verdict: Never,
		remedy: "a filter stopped the mail: show this message to your IT department"},
}

// classify judges a reply. A 4xx is never final, whatever it says (RFC 5321, 4.2.1).
func classify(reached stage, code int, said string) *Refusal {
	// An address that the server repeats, such as quota@example.org, must not count as its wording.
	words := slices.DeleteFunc(strings.Fields(strings.ToLower(said)), func(w string) bool {
		return strings.Contains(w, "@")
	})
	final := code >= 500
	for _, r := range rules {
		if r.matches(words) && (final || r.verdict != Never) {
			return &Refusal{Verdict: r.verdict, Said: said, Remedy: r.remedy}
		}
	}
	refusal := &Refusal{Verdict: Never, Said: said, Remedy: "show this message to your IT department"}
	switch {
	case !final:
		refusal.Verdict, refusal.Remedy = Later, "it cannot take the mail just now; it will be tried again"
	case code == 552 && reached != atRecipient:
		refusal.Verdict, refusal.Remedy = TooLarge, tooLarge
	case reached == atSender:
		refusal.Remedy = wrongSender
	case reached == atRecipient:
		refusal.Remedy = wrongRecipient
	}
	return refusal
}

func (r rule) matches(words []string) bool {
	if len(words) > 1 && slices.Contains(r.codes, words[1]) {
		return true
	}
	text := strings.Join(words, " ")
	return slices.ContainsFunc(r.phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
