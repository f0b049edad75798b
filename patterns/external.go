package patterns

import (
	"fmt"

	"example.org/lwe/patterns/internal/model"
)

// IntermediaryName returns the name of an intermediary, as a person may type it, in the form that paths use.
func IntermediaryName(typed string) (string, error) {
	name := model.Fold(typed)
	if !model.IsIntermediaryName(name) {
		return "", fmt.Errorf("%.80q cannot be the name of an intermediary; use the one word that the path has after \"external\"", typed)
	}
	return name, nil
}

// MatchesFile reports whether one of [Sheet.FilePatterns] covers the file of that name.
func MatchesFile(pattern, name string) bool { return model.Matches(pattern, FilePrefix+name) }
