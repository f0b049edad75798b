// Package negotiation lets a document and a device bargain over how a service is to run.
//
// Each side has a [Profile]: what it prefers, and what it never accepts. [Bargain] has them alternate offers, each
// starting from its best, until one takes an offer of the other's. The limits are declared at the start; the preferences
// are not, and each side knows of the other's only what its offers show. Where the limits leave no contract, the
// [Outcome] says what each side would have to allow.
//
// A [Memory] holds what a document has learnt of the kinds of device that it has met. With it, a bargain with a device
// of a known kind usually takes three offers.
//
// The package is pure: the same profiles and memory give the same outcome. It knows nothing of mail, and gives
// attributes and values no meaning.
package negotiation
