package patterns

import (
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// rulesVersion is the version of the rules that this code follows, fixed in every thread's first step.
const rulesVersion = 1

// The limits of a history.
const (
	maxStepBytes = 16 << 20
	maxNesting   = 100
	maxValues    = 200_000
	maxSteps     = 20_000
	maxOpenings  = 5_000
	maxParts     = 20_000
	maxReason    = 2_000
)

// ErrNewer says that a step or a path uses something that this version does not know.
var ErrNewer = errors.New("it was made by a newer version of LWE; update LWE")

// The failures that LWE itself raises.
const (
	FailureDispute   = "dispute"
	FailureConflict  = "conflict"
	FailureShortfall = "shortfall"
	// FailureUndeliverable and FailureService concern a task, which stays open unless the path has a tree for them.
	FailureUndeliverable = "undeliverable"
	FailureService       = "service"
)

// Step is the record of one thing done. Its JSON is what gets signed, and the hash of those bytes is its name.
type Step struct {
	Kind  Kind `json:"kind"`
	Rules int  `json:"rules,omitempty"`
	// Thread is the name of the thread's first step, and is empty in that step.
	Thread string `json:"thread,omitempty"`
	// Parents are the latest of the steps that the author had seen.
	Parents []string `json:"parents,omitempty"`
	By      string   `json:"by"`
	// For is the guest whose reply the author witnessed, or for whom the author's client acts. DKIM is what became of
	// checking that reply's signature.
	For  string `json:"for,omitempty"`
	DKIM string `json:"dkim,omitempty"`
	// Key, At and Nonce are the caller's to fill in: the signing key's fingerprint, the author's time, and in a
	// first step something that no other thread has.
	Key   string    `json:"key"`
	At    time.Time `json:"at"`
	Nonce string    `json:"nonce,omitempty"`

	Path  json.RawMessage     `json:"path,omitempty"`
	Roles map[string][]string `json:"roles,omitempty"`

	Task  string `json:"task,omitempty"`
	Epoch int    `json:"epoch,omitempty"`
	// Used names the arrivals that a merger's step joins.
	Used    []string `json:"used,omitempty"`
	Outcome string   `json:"outcome,omitempty"`
	// Picks lists the branches taken at each "first" and "any" on the route, in the order met.
	Picks [][]int   `json:"picks,omitempty"`
	Opens []Opening `json:"opens,omitempty"`
	// Writes maps parts to their salted hashes, or to "" where the step removes one.
	Writes map[string]string `json:"writes,omitempty"`

	Errands []Errand `json:"errands,omitempty"`
	// Memory is what the document has learnt from negotiating with devices. It is the caller's to fill in and read.
	Memory string `json:"memory,omitempty"`

	Signal string `json:"signal,omitempty"`
	// Rule counts from 1 in the task's activity. Repeat counts from 0 in a rule with "every".
	Rule   int `json:"rule,omitempty"`
	Repeat int `json:"repeat,omitempty"`
	// Holder is who gets the task, or succeeds From.
	Holder string `json:"holder,omitempty"`
	From   string `json:"from,omitempty"`

	Failure string `json:"failure,omitempty"`
	// About is the step that is complained of, or whose signal or change is acted on.
	About  string `json:"about,omitempty"`
	Reason string `json:"reason,omitempty"`
}

// Opening is a task that a step opens, or its arrival at a merger.
type Opening struct {
	Activity string `json:"activity"`
	// Holder is empty for a pool.
	Holder string `json:"holder"`
	// Item is the address, file name or item number of a task of an "each" activity.
	Item string `json:"item,omitempty"`
}

// ParseStep reads a step's JSON. With [ErrNewer] it still returns what it understood.
func ParseStep(body []byte) (Step, error) {
	var step Step
	err := decodeStrictly(body, &step)
	return step, err
}

func isHash(s string) bool {
	return len(s) == 64 && !strings.ContainsFunc(s, func(r rune) bool { return (r < '0' || r > '9') && (r < 'a' || r > 'f') })
}
