package device

import (
	"fmt"
	"slices"
	"time"

	"example.org/lwe/internal/sandbox"
)

// The attributes of a contract.
const (
	Performer   = "performer"
	Network     = "network"
	Resources   = "resources"
	Security    = "security"
	Reliability = "reliability"
)

// Their values. Office is one too.
const (
	ByDocument = "document"
	ByDevice   = "device"
	ByPerson   = "person"

	None      = "none"
	Trusted   = "trusted"
	Unmetered = "unmetered"
	Any       = "any"

	Low    = "low"
	Normal = "normal"
	High   = "high"

	Encrypted = "encrypted"
	Plain     = "plain"

	Once  = "once"
	Retry = "retry"
)

// Networks returns the values of Network. Each admits all that those before it do.
func Networks() []string { return []string{None, Office, Trusted, Unmetered, Any} }

// Sizes returns the values of Resources, from the least.
func Sizes() []string { return []string{Low, Normal, High} }

// Contract has a value for each attribute. Nil is that of a service which declares nothing.
type Contract map[string]string

// Limits returns the sandbox's limits, and the bytes that may be sent and received.
func (c Contract) Limits() (limits sandbox.Limits, traffic int) {
	switch c[Resources] {
	case Low:
		return sandbox.Limits{Memory: 64 << 20, CPU: 3 * time.Second, Wall: 15 * time.Second}, 2 << 20
	case High:
		return sandbox.Limits{Memory: 1 << 30, CPU: time.Minute, Wall: 3 * time.Minute}, 512 << 20
	}
	return sandbox.Limits{Memory: 256 << 20, CPU: 10 * time.Second, Wall: 30 * time.Second}, 64 << 20
}

var networkWords = map[string]string{
	Office: "the office network", Trusted: "the office or home network", Unmetered: "a network that is not metered", Any: "any network",
}

// Words says it in plain words.
func (c Contract) Words() []string {
	if c[Performer] == ByPerson {
		return []string{"You do this step by hand. The document's script does not run."}
	}
	words := []string{map[string]string{
		ByDocument: "The document's script works alone, without your programs.",
		ByDevice:   "The document's script may use your programs, as far as you allow it.",
	}[c[Performer]]}
	limits, traffic := c.Limits()
	words = append(words, fmt.Sprintf("It gets %d MB of memory and %g seconds of processor time.", limits.Memory>>20, limits.CPU.Seconds()))
	if c[Network] == None {
		return append(words, "It does not use the network.")
	}
	return append(words,
		fmt.Sprintf("It runs on %s, and may send and receive %d MB.", networkWords[c[Network]], traffic>>20),
		map[string]string{
			Encrypted: "Its connections to other computers are encrypted.",
			Plain:     "Its connections may be unencrypted.",
		}[c[Security]],
		map[string]string{
			Once:  "A request that fails is not repeated.",
			Retry: "A request that only reads is tried up to three times.",
		}[c[Reliability]])
}

// admits reports whether a value of Network lets a service run on this network.
func (l Label) admits(network string) bool {
	least := map[string]string{Office: Office, Home: Trusted, Public: Unmetered}[l.Kind]
	if l.Metered {
		least = Any
	}
	return network == None || l.Kind != Offline && slices.Index(Networks(), network) >= slices.Index(Networks(), least)
}

// Words describes the network, as in "this device is on a public network".
func (l Label) Words() string {
	words := map[string]string{
		Office: "on the office network", Home: "on the home network", Public: "on a public network", Offline: "offline",
	}[l.Kind]
	if l.Metered && l.Kind != Offline {
		words += ", which is metered"
	}
	return words
}

// Wait says what a service under the contract waits for on this network, or returns "".
func (c Contract) Wait(on Label) string {
	switch {
	case c == nil || c[Performer] == ByPerson || on.admits(c[Network]):
		return ""
	case c[Network] == Any:
		return "it waits for a network; this device is offline"
	}
	return fmt.Sprintf("it waits for %s; this device is %s. If that is wrong, say which network this is: lwe device",
		networkWords[c[Network]], on.Words())
}
