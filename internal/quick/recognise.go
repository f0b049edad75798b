package quick

import (
	"bytes"
	"regexp"
	"strconv"

	"example.org/lwe/patterns"
)

var described = regexp.MustCompile(
	`^Asks (?:any (\d+) of )?(\d+) (?:person|people)(, all at once,|, one after another,)? to (\w+)( by a date| within (\d+ ?[a-zA-Z ]+))?\.$`)

// Recognise reports whether a path is, to the byte, one that this package writes.
func Recognise(path *patterns.Path) bool {
	said := described.FindStringSubmatch(path.Description())
	if said == nil {
		return false
	}
	s := Shape{Ask: said[4], Due: said[6]}
	s.Need, _ = strconv.Atoi(said[1]) // without a number it is 0
	s.People, _ = strconv.Atoi(said[2])
	if said[3] == ", all at once," {
		s.Need = s.People
	}
	if said[5] == " by a date" {
		s.Due = Deadline
	}
	own, err := s.Path()
	return err == nil && bytes.Equal(own.Compiled(), path.Compiled())
}
