package patterns

import "testing"

func TestAChoiceWithoutAnOtherwiseIsNotProvedSound(t *testing.T) {
	for otherwise, proved := range map[string]bool{"": false, ", {to: end}": true} {
		path, _ := loadYAML("name: Choice\nroles: {r: starter}\nfields: {n: number}\nactivities:\n" +
			"  open: {by: r, next: {first: [{if: n > 1, to: end}" + otherwise + "]}}")
		equal(t, path.Proved() > 0, proved)
	}
}
