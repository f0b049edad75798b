package device

import (
	"os/exec"
	"regexp"
	"strconv"
	"strings"
)

func gateways() (signs, interfaces []string) { return nil, nil }

var percentage = regexp.MustCompile(`(\d+)%`)

func power() (battery bool, charge int) {
	report, _ := exec.Command("/usr/bin/pmset", "-g", "batt").Output() // no report is no battery
	found := percentage.FindSubmatch(report)
	if found == nil || !strings.Contains(string(report), "'Battery Power'") {
		return false, 0
	}
	charge, _ = strconv.Atoi(string(found[1]))
	return true, charge
}
