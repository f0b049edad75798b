package sandbox

import (
	"fmt"
	"os"
	"regexp"
	"testing"
)

func TestTheSystemHoldsTheChildToo(t *testing.T) {
	child := busyChild(t)
	for file, pattern := range map[string]string{
		"limits":  `(?s)Max cpu time +1\d +1\d .*Max data size +\d+ +\d+ .*Max core file size +0 +0 `,
		"environ": "^" + childMarker + "=1\x00$",
	} {
		content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", child.cmd.Process.Pid, file))
		if err != nil || !regexp.MustCompile(pattern).Match(content) {
			t.Errorf("the child's %s do not match %q (%v)", file, pattern, err)
		}
	}
}
