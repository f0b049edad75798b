package model

import (
	"regexp"
	"unicode/utf8"
)

// Trait is a value that a person must have in one column of a staff list. It may have {field} still to be filled in.
type Trait struct {
	Column string `json:"column"`
	Value  string `json:"value"`
}

// Staffed reports whether the role is filled from a staff list where nobody is named.
func (r *Role) Staffed() bool { return len(r.With) > 0 || r.Of != "" }

// SerialMark matches what is filled in in the format of a serial number: {year}, {n}, or {n:5} for five digits or more.
var SerialMark = regexp.MustCompile(`\{(?:year|n(?::([1-9]|1[0-8]))?)\}`)

// A count in the pattern would copy its Unicode tables so many times, at every start of the program.
var intermediaryName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_-]*$`)

// IsIntermediaryName reports whether an intermediary may have that name.
func IsIntermediaryName(name string) bool {
	return utf8.RuneCountInString(name) <= 64 && intermediaryName.MatchString(name)
}
