package record

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Verdict is what an auditor must know of an intact record.
type Verdict struct {
	// Problems are why it is not sound; Remarks hold all the same.
	Problems, Remarks []string
	// Signers are the exporter's key, and those that signed its steps.
	Signers []store.Key
}

type judge struct {
	Verdict
	record *Record
	tx     *home.Tx
	thread *patterns.Thread
	events []patterns.Event
	byID   map[string]patterns.Event
}

// Judge holds a record to its path. It takes what [Replay] gave.
func (r *Record) Judge(tx *home.Tx, t *patterns.Thread) Verdict {
	j := &judge{record: r, tx: tx, thread: t, events: t.History(), byID: map[string]patterns.Event{}}
	j.Problems, j.Remarks = []string{}, []string{}
	for _, event := range j.events {
		j.byID[event.ID] = event
	}
	j.gaps()
	j.keys()
	if t.Path() != nil {
		j.steps()
		j.parts()
		if !t.TakesPart(r.ExportedBy) {
			j.remark("The exporter, %s, has no role in this thread.", r.ExportedBy)
		}
	}
	j.remark("A record shows what its exporter held when it was made. It cannot show that no later step exists.")
	return j.Verdict
}

func (j *judge) problem(format string, args ...any) {
	j.Problems = append(j.Problems, fmt.Sprintf(format, args...))
}

func (j *judge) remark(format string, args ...any) {
	j.Remarks = append(j.Remarks, fmt.Sprintf(format, args...))
}

// name says which step is meant, in the middle of a sentence.
func (j *judge) name(id string) string {
	event := j.byID[id]
	if event.Title == "" {
		return fmt.Sprintf("%s (by %s)", home.Short(id), event.By)
	}
	return fmt.Sprintf("%s (%q, by %s)", home.Short(id), event.Title, event.By)
}

func (j *judge) gaps() {
	t := j.thread
	if !t.Has(t.ID()) {
		j.problem("the thread's first step is missing")
	}
	for _, id := range t.Missing() {
		if id != t.ID() {
			j.problem("step %s is missing, so the steps that build on it cannot be checked", home.Short(id))
		}
	}
	for _, rejection := range t.Rejected() {
		if rejection.Step == t.ID() {
			j.problem("the thread's first step does not count: %s", rejection.Reason)
		} else {
			j.remark("Step %s by %s was set aside, and the history stands without it: %s.",
				home.Short(rejection.Step), rejection.By, rejection.Reason)
		}
	}
	for _, address := range j.record.held {
		j.remark("A step in the name of %s is left out, because the exporter has not accepted its key.", address)
	}
}

func (j *judge) keys() {
	ring := j.record.ring
	exporter := signerOf(ring.keys[0])
	signed, relied := map[store.Signer]bool{exporter: true}, map[store.Signer]bool{exporter: true}
	for _, step := range j.record.steps {
		signer := store.Signer{Address: step.Author, Fingerprint: step.Key}
		signed[signer], relied[signer] = true, relied[signer] || j.thread.Valid(step.ID)
	}
	current, first := map[string]store.Key{}, map[string]store.Key{}
	for _, key := range ring.keys {
		if key.State == store.KeyPinned {
			current[key.Address] = key
		}
		if !signed[signerOf(key)] {
			continue
		}
		j.Signers = append(j.Signers, key)
		j.describeKey(key, current[key.Address])
		switch other, found := first[key.Address]; {
		case !relied[signerOf(key)]:
		case !found:
			first[key.Address] = key
		case !ring.line(key)[other.Fingerprint] && (!ring.vouched(key) || !ring.vouched(other)):
			j.problem("two keys sign for %s (%s and %s) with no handover, and the exporter has not confirmed both",
				key.Address, keys.Spaced(other.Fingerprint), keys.Spaced(key.Fingerprint))
		}
	}
}

func (j *judge) describeKey(key, current store.Key) {
	spaced := keys.Spaced(key.Fingerprint)
	if key.Confirmed == "" {
		j.remark("Unconfirmed key: the exporter has not confirmed that %s belongs to %s.", spaced, key.Address)
	}
	if key.State != store.KeyEarlier {
		return
	}
	how := "No handover joins the two, so only the exporter's word says that both are theirs."
	if j.record.ring.line(key)[current.Fingerprint] {
		how = "Both keys signed the handover."
	}
	j.remark("Change of key: %s went from %s to %s. %s", key.Address, spaced, keys.Spaced(current.Fingerprint), how)
}

// settled returns the disputes and conflicts that the owner knew of when resuming, and the steps so disputed.
func (j *judge) settled() map[string]bool {
	settled := map[string]bool{}
	for _, resume := range j.events {
		// A recovery tree, or doing the step again, is an answer too.
		if resume.Undone {
			settled[resume.ID] = true
		}
		if resume.Kind != patterns.KindResume && resume.Kind != patterns.KindRecover {
			continue
		}
		for _, id := range j.thread.Ancestry(resume.ID) {
			if raise := j.byID[id]; raise.Kind == patterns.KindRaise && (resume.About == "" || resume.About == id) {
				settled[id] = true
				settled[raise.About] = settled[raise.About] || raise.Failure == patterns.FailureDispute
			}
		}
	}
	return settled
}

func (j *judge) steps() {
	settled, outdated := j.settled(), j.thread.Outdated()
	for _, event := range j.events {
		switch event.Kind {
		case patterns.KindStart, patterns.KindComplete, patterns.KindElse:
			j.audit(event, settled[event.ID])
			j.changedSince(event, outdated[event.ID])
		case patterns.KindRaise:
			if event.About == "" {
				j.intervention(event)
				continue
			}
			end := "The owner has not resumed the thread since."
			if settled[event.ID] || event.Failure == patterns.FailureDispute && settled[event.About] {
				end = "The owner then resumed the thread."
			}
			j.remark("%s raised a %s about step %s: %q. %s",
				event.By, event.Failure, j.name(event.About), event.Reason, end)
		default:
			j.intervention(event)
		}
	}
	for _, failure := range j.thread.Failures() {
		if !j.thread.Raised(failure.Name, failure.About) {
			j.remark("The thread has failed (%s), and waits for its owner: %s.", failure.Name, failure.Reason)
		}
	}
}

func (j *judge) intervention(event patterns.Event) {
	who, reason := event.By, "No reason is given."
	if who == j.thread.Owner() {
		who = "the owner, " + who
	}
	if event.Reason != "" {
		reason = fmt.Sprintf("The reason given is %q.", event.Reason)
	}
	var details []string
	for _, role := range slices.Sorted(maps.Keys(event.Roles)) {
		details = append(details, fmt.Sprintf("The role %s goes to %s.", role, strings.Join(event.Roles[role], ", ")))
	}
	if event.Holder != "" {
		details = append(details, fmt.Sprintf("%s takes the place of %s.", event.Holder, cmp.Or(event.From, "the pool")))
	}
	if event.Back != "" {
		details = append(details, fmt.Sprintf("It goes back to %q.", event.Back))
	}
	if event.Failure != "" {
		details = append(details, fmt.Sprintf("The failure is %q.", event.Failure))
	}
	if changes := j.thread.Amendment(event.ID); changes != nil {
		details = append(details, "It amends the path: "+strings.Join(changes, "; ")+".")
	}
	j.remark("Intervention: step %s is %q by %s. %s", home.Short(event.ID), event.Kind, who, strings.Join(append(details, reason), " "))
}

func (j *judge) audit(event patterns.Event, settled bool) {
	switch audit := j.thread.Audit(event.ID, j.tx.Values(j.thread.ID())); {
	case event.Void:
		j.remark("Conflict: step %s does not count, because a task was completed twice and the other completion won.",
			j.name(event.ID))
	case audit.Broken != "" && settled:
		j.remark("Step %s breaks a rule, and the owner resumed the thread knowing it: %s.",
			j.name(event.ID), audit.Broken)
	case audit.Broken != "":
		j.problem("step %s breaks a rule: %s", home.Short(event.ID), audit.Broken)
	case audit.Unchecked:
		j.remark("Route unchecked: where step %s sent the document depends on parts that are not in this record.",
			j.name(event.ID))
	}
}

func (j *judge) changedSince(event patterns.Event, changes []patterns.Change) {
	var labels []string
	for _, c := range changes {
		before, held := j.tx.Held(j.thread.ID(), c.Old)
		if after, _ := j.tx.Held(j.thread.ID(), c.New); !held || before.Content.Sum != after.Content.Sum {
			labels = append(labels, j.thread.Path().PartLabel(c.New.Part))
		}
	}
	if len(labels) > 0 {
		j.remark("Step %s decided %q on an earlier version. Changed since: %s.",
			j.name(event.ID), event.Outcome, listed(labels))
	}
}

func (j *judge) parts() {
	t := j.thread
	readable := map[patterns.Version]bool{}
	for _, address := range j.tx.Addresses() {
		for _, v := range t.Versions(address) {
			readable[v] = true
		}
	}
	written := map[patterns.Version]bool{}
	var hidden, lacking []string
	for _, event := range j.events {
		for _, v := range event.Writes {
			written[patterns.Version{Part: v.Part, Hash: v.Hash, By: v.By}] = true
			switch {
			case v.Hash == "" || j.tx.Holds(t.ID(), v):
			case readable[v]:
				lacking = append(lacking, t.Path().PartLabel(v.Part))
			default:
				hidden = append(hidden, t.Path().PartLabel(v.Part))
			}
		}
	}
	for _, part := range j.record.parts {
		if !written[patterns.Version{Part: part.Name, Hash: part.Hash, By: part.Author}] && len(t.Missing()) == 0 {
			j.problem("it holds %.100q in the name of %s, which no valid step wrote", part.Name, part.Author)
		}
	}
	if len(hidden) > 0 {
		j.remark("Left out, as the exporter may not read them: versions of %s.", listed(hidden))
	}
	if len(lacking) > 0 && j.record.purged {
		j.remark("Purged, so that only their hashes remain: %s.", listed(lacking))
	} else if len(lacking) > 0 {
		j.remark("Left out, although the exporter may read them: versions of %s.", listed(lacking))
	}
}

// listed names each label once.
func listed(labels []string) string {
	slices.Sort(labels)
	return strings.Join(slices.Compact(labels), ", ")
}
