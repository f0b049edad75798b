package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// segments returns the folders and name of a pattern of files, in lower case and without the leading "files".
func segments(pattern string) []string {
	return strings.Split(strings.ToLower(strings.TrimSuffix(pattern, "/")), "/")[1:]
}

// sharedFile returns a likely file that two patterns both name, or "". Whatever it returns does match both; it may
// miss a far-fetched name, such as one that holds both *draft* and *final*, or a folder called notes.md.
func sharedFile(first, second string) string {
	search := &globSearch{a: segments(first), b: segments(second)}
	if len(search.a) > maxNesting || len(search.b) > maxNesting {
		return ""
	}
	names, found := search.from(0, 0)
	if len(names) == 0 {
		names = []string{"x"}
	}
	if file := model.FilePrefix + strings.Join(names, "/"); found && model.Matches(first, file) &&
		model.Matches(second, file) {
		return file
	}
	return ""
}

type globSearch struct {
	a, b  []string
	tried [maxNesting + 1][maxNesting + 1]bool
}

// from returns names that match what is left of both patterns.
func (s *globSearch) from(i, j int) (names []string, found bool) {
	if s.tried[i][j] {
		return nil, false
	}
	s.tried[i][j] = true
	if i == len(s.a) || j == len(s.b) {
		for _, glob := range slices.Concat(s.a[i:], s.b[j:]) {
			if glob != "**" {
				names = append(names, instance(glob, "x"))
			}
		}
		return names, true
	}
	nextI, nextJ := i+1, j+1
	if s.a[i] == "**" {
		if names, found = s.from(i+1, j); found {
			return names, true
		}
		nextI = i
	} else if s.b[j] == "**" {
		if names, found = s.from(i, j+1); found {
			return names, true
		}
		nextJ = j
	}
	name := sharedName(s.a[i], s.b[j])
	if name == "" {
		return nil, false
	}
	names, found = s.from(nextI, nextJ)
	endsPattern := nextI == len(s.a) || nextJ == len(s.b)
	return append([]string{name}, names...), found && (len(names) == 0 || !endsPattern || !strings.Contains(name, "."))
}

var wildcard = regexp.MustCompile(`\*+|\?|\[[^\]]*\]`)

// instance returns one name for a glob, with star in place of each *.
func instance(glob, star string) string {
	return wildcard.ReplaceAllStringFunc(glob, func(found string) string {
		if found[0] == '*' {
			return star
		}
		if found[0] == '[' && len(found) > 2 && found[1] != '^' {
			return string([]rune(found)[1])
		}
		return "x"
	})
}

// sharedName tries each glob's own instance, then the start of one with the end of the other.
func sharedName(a, b string) string {
	spliced := func(head, tail string) string {
		start, _, _ := strings.Cut(head, "*")
		end := tail[strings.LastIndex(tail, "*")+1:]
		return instance(strings.Replace(start+end, "..", ".", 1), "")
	}
	for _, name := range []string{instance(a, "x"), instance(b, "x"), spliced(a, b), spliced(b, a)} {
		inA, _ := path.Match(a, name) // a malformed glob matches nothing, and has been reported
		inB, _ := path.Match(b, name)
		if (inA || a == name) && (inB || b == name) && name != "" {
			return name
		}
	}
	return ""
}
