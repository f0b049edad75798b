package negotiation

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// speltAlike refuses names that differ only in case. Taken for two attributes, they would get round each other's limits.
func speltAlike(document, device Profile) error {
	if err := sameCase(document.Values, device.Values); err != nil {
		return err
	}
	for _, attribute := range slices.Sorted(maps.Keys(document.Values)) {
		if err := sameCase(document.Values[attribute], device.Values[attribute]); err != nil {
			return fmt.Errorf("under %s, %w", attribute, err)
		}
	}
	return nil
}

func sameCase[V any](document, device map[string]V) error {
	theirs := slices.Sorted(maps.Keys(device))
	for _, name := range slices.Sorted(maps.Keys(document)) {
		if _, both := device[name]; both {
			continue
		}
		if i := slices.IndexFunc(theirs, func(other string) bool { return strings.EqualFold(name, other) }); i >= 0 {
			return fmt.Errorf("the document's profile has %q and the device's has %q; spell them alike", name, theirs[i])
		}
	}
	return nil
}
