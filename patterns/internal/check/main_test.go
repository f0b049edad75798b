package check_test

import (
	"flag"
	"log"
	"testing"
)

// TestMain seeds the property tests. Flags on the command line still win, as they are parsed afterwards.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}
