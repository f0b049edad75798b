package patterns

import (
	"errors"
	"slices"
	"strings"
)

// Kind says what a step does.
type Kind string

// The kinds of step.
const (
	// KindStart is a thread's first step.
	KindStart Kind = "start"
	// KindComplete completes a task.
	KindComplete Kind = "complete"
	// KindElse closes a merger that can no longer get enough arrivals.
	KindElse Kind = "else"
	// KindSignal raises a signal by command.
	KindSignal Kind = "signal"
	// KindPick decides a deferred choice.
	KindPick Kind = "pick"
	// KindWithdraw grants a cancel signal, and ends the task's branch.
	KindWithdraw Kind = "withdraw"
	// KindAsk sends the document on errands, after which the task comes back to its holder.
	KindAsk Kind = "ask"
	// KindAct records that a rule has sent a letter or raised a signal; KindDivert, that one has closed its task and
	// taken a route.
	KindAct    Kind = "act"
	KindDivert Kind = "divert"
	// KindTakeover gives a Task to another Holder, by a rule or on the owner's word; KindDelegate, on its holder's.
	// From is set where that is cover for someone who is away.
	KindTakeover Kind = "takeover"
	KindDelegate Kind = "delegate"
	// KindClaim takes a task out of its pool, and KindRelease puts it back.
	KindClaim   Kind = "claim"
	KindRelease Kind = "release"
	// KindGrant is the owner's word that a task may enter its lock.
	KindGrant Kind = "grant"
	// KindNudge is the owner's reminder to the holder of a Task.
	KindNudge Kind = "nudge"
	// KindReturn sends a Task's document back to the activity of the step About; KindReopen is the same by the owner.
	KindReturn Kind = "return"
	KindReopen Kind = "reopen"
	// KindRecall asks for the step About back. Each holder answers with KindYield or KindRefuse, and once all have
	// yielded, KindRetake opens the activity again. Its author drops a recall with a KindRefuse of their own.
	KindRecall Kind = "recall"
	KindYield  Kind = "yield"
	KindRefuse Kind = "refuse"
	KindRetake Kind = "retake"
	// KindReassign gives Roles to other people. KindSucceed hands all that From has to Holder.
	KindReassign Kind = "reassign"
	KindSucceed  Kind = "succeed"
	// KindAmend puts another Path in force, and KindReplace other versions of files.
	KindAmend   Kind = "amend"
	KindReplace Kind = "replace"
	// KindRaise raises a Failure of the thread, or about a Task that stays open. KindFail closes a Task with one.
	KindRaise Kind = "raise"
	KindFail  Kind = "fail"
	// KindRecover opens the recovery tree for the Failure of the step About. KindSkip goes on without an activity that
	// failed. KindEnd withdraws the tasks outside a tree that has not come back to them.
	KindRecover Kind = "recover"
	KindSkip    Kind = "skip"
	KindEnd     Kind = "end"
	// KindPause holds every task. KindResume is the owner's word that the thread goes on, despite pauses and failures.
	KindPause  Kind = "pause"
	KindResume Kind = "resume"
	// KindCancel is the owner's word that the thread ends.
	KindCancel Kind = "cancel"
)

func (k Kind) moves() bool {
	return k == KindTakeover || k == KindDelegate || k == KindClaim || k == KindRelease
}

const routed = "task used picks opens for "

// shapes lists what each kind of step may hold, besides its thread, parents, author, time and reason.
var shapes = inKeys(map[Kind]string{
	KindComplete: routed + "outcome roles writes dkim", KindAsk: routed + "writes errands", KindElse: routed + "roles",
	KindPick: routed + "outcome about roles", KindWithdraw: routed + "about", KindDivert: routed + "rule about",
	KindFail: "task used failure about", KindSkip: routed, KindRecover: "picks opens failure about",
	KindAct: "task rule about for", KindTakeover: "task rule about holder from for", KindDelegate: "task holder from",
	KindClaim: "task", KindRelease: "task", KindGrant: "task", KindNudge: "task", KindSignal: "signal roles",
	KindReturn: "task about", KindReopen: "about outcome", KindRetake: "about",
	KindRecall: "about", KindYield: "task about for", KindRefuse: "task about for",
	KindReassign: "roles", KindSucceed: "from holder", KindAmend: "path roles", KindReplace: "writes",
	KindPlead: "task", KindWaive: "task holder",
	KindRaise: "task failure about", KindEnd: "about", KindPause: "", KindResume: "about", KindCancel: "",
})

func inKeys(written map[Kind]string) map[Kind][]string {
	keys := map[Kind][]string{}
	for kind, shape := range written {
		keys[kind] = strings.Fields(shape)
	}
	return keys
}

// wellFormed checks that a step which is not the first holds only what its kind may.
func (s Step) wellFormed() error {
	shape, known := shapes[s.Kind]
	extra := func(key string, held bool) bool { return held && !slices.Contains(shape, key) }
	routes := slices.Contains(shape, "opens")
	switch {
	case !known:
		return ErrNewer
	case extra("path", s.Path != nil), s.Rules != 0:
		return errors.New("it tries to swap the thread's path or services")
	case !routes && (extra("task", s.Task != "") || extra("roles", len(s.Roles) > 0) || extra("writes", len(s.Writes) > 0) ||
		len(s.Opens) > 0 || extra("used", len(s.Used) > 0) || extra("picks", len(s.Picks) > 0)):
		return errors.New("it changes the document without holding a task")
	case len(s.Reason) > maxReason, len(s.Memory) > maxMemory, len(s.DKIM) > maxTitle, s.DKIM != "" && s.For == "",
		extra("task", s.Task != ""), extra("holder", s.Holder != ""), extra("errands", len(s.Errands) > 0),
		extra("rule", s.Rule != 0), extra("for", s.For != ""), extra("from", s.From != ""), extra("dkim", s.DKIM != ""),
		extra("failure", s.Failure != ""), extra("signal", s.Signal != ""), extra("about", s.About != ""),
		extra("outcome", s.Outcome != "" && !routes):
		return errors.New("it is malformed: it holds what a step of its kind does not")
	}
	return nil
}
