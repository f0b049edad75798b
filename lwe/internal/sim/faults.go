package sim

import (
	"fmt"
	"strings"
)

// fault is something that can go wrong. Its text is what the trace says.
type fault string

const (
	delayed      fault = "delayed"
	dropped      fault = "dropped"
	repeated     fault = "repeated"
	bounced      fault = "bounced"
	junked       fault = "put in Junk"
	sorted       fault = "moved by a filing rule"
	scanned      fault = "replaced by a placeholder"
	bannered     fault = "given a banner"
	wrapped      fault = "wrapped in another mail"
	renamed      fault = "given a new id"
	stripped     fault = "stripped of headers"
	damaged      fault = "damaged"
	deferred     fault = "refused for now"
	refused      fault = "refused for good"
	overQuota    fault = "refused for the quota"
	answerLost   fault = "the server's answer is lost"
	disconnected fault = "the connection breaks"
	crashed      fault = "crashes"
	outage       fault = "outage"
	renumbered   fault = "mailbox renumbered"
	rescanned    fault = "rescan"
	restarted    fault = "restart"
	clockSet     fault = "clock set wrong"
	secondDevice fault = "second device"
	deviceLost   fault = "device lost"
	keyChanged   fault = "key changed"
	agencyCut    fault = "the intermediary's connection breaks"
	ownerCancels fault = "cancel"
)

// risk says in how many schedules of a hundred a fault occurs at all, and how often at most it then does.
type risk struct {
	fault           fault
	schedules, most int
}

func risks() []risk {
	return []risk{
		{delayed, 70, 60},
		{dropped, 60, 35},
		{repeated, 40, 25},
		{bounced, 15, 15},
		{junked, 30, 40},
		{sorted, 20, 30},
		{scanned, 20, 25},
		{bannered, 30, 70},
		{wrapped, 30, 50},
		{renamed, 30, 100},
		{stripped, 30, 70},
		{damaged, 30, 20},
		{deferred, 30, 30},
		{refused, 15, 15},
		{overQuota, 10, 10},
		{answerLost, 35, 25},
		{disconnected, 35, 8},
		{crashed, 45, 20},
		{outage, 30, 100},
		{renumbered, 15, 100},
		{rescanned, 10, 100},
		{restarted, 25, 100},
		{clockSet, 20, 100},
		{secondDevice, 25, 100},
		{deviceLost, 25, 100},
		{keyChanged, 20, 100},
		{agencyCut, 70, 10},
		{ownerCancels, 8, 100},
	}
}

// chooseFaults gives each schedule a mix of its own: with all faults at once, the commonest would mask the rest.
func (w *World) chooseFaults() {
	var chosen []string
	for _, r := range risks() {
		if w.chance(r.schedules) {
			w.odds[r.fault] = w.between(r.most/3, r.most)
			chosen = append(chosen, fmt.Sprintf("%s %d%%", r.fault, w.odds[r.fault]))
		}
	}
	w.log("", "faults: %s", strings.Join(chosen, ", "))
}

// strikes decides whether a fault occurs now.
func (w *World) strikes(f fault) bool {
	if w.odds[f] == 0 || !w.chance(w.odds[f]) {
		return false
	}
	w.seen[string(f)]++
	return true
}
