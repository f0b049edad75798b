package device

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"example.org/lwe/internal/tools"
	"example.org/lwe/negotiation"
	"example.org/lwe/patterns"
)

func usesOf(t rapid.TB, yaml string) *patterns.Uses {
	path, findings := patterns.Load(fstest.MapFS{
		"path.yaml":      {Data: []byte("name: P\nroles: {me: starter}\nactivities:\n  a: {by: me, service: s, next: end, " + yaml + "}")},
		"services/s.lua": {Data: []byte("return")},
	})
	if path == nil {
		t.Fatal(findings)
	}
	return path.Begin("ann@example.org").Uses()
}

func on(kind string, s Settings, r Readings) Situation {
	s.Labels, r.Network = map[string]Label{"n": {kind, r.Mobile}}, "n"
	return s.In(r)
}

func TestWithoutAContractTheDeviceSaysWhatWouldHaveToChange(t *testing.T) {
	const needy = "uses: {tools: [spreadsheet], hosts: [a.example.org]}, profile: {values: {performer: [device], resources: [high], security: [plain]}}"
	equipped := Readings{Tools: []tools.Tool{tools.Standard("spreadsheet")}}
	for want, s := range map[string]Situation{
		"install LibreOffice Calc":            on(Office, Settings{}, Readings{}),
		"lwe device --tools on":               on(Office, Settings{NoTools: true}, equipped),
		"lwe device --allow-network office":   on(Office, Settings{Network: None}, equipped),
		"lwe device --allow-resources high":   on(Office, Settings{Resources: Normal}, equipped),
		"plug the computer in":                on(Office, Settings{}, Readings{Tools: equipped.Tools, Battery: true, LowBattery: true}),
		"only on the office network; this de": on(Home, Settings{}, equipped),
	} {
		outcome, obstacle := s.negotiate(usesOf(t, needy), nil)
		if outcome.Contract != nil || !strings.Contains(obstacle, want) || strings.Contains(obstacle, "; and ") {
			t.Errorf("got %v and %q, want only %q", outcome.Contract, obstacle, want)
		}
	}
}

func TestAContractIsWithinBothLimitsAndWaitsOnlyIfItMust(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		some := func(attribute string, values ...string) string {
			return attribute + ": [" + strings.Join(rapid.SliceOfNDistinct(rapid.SampledFrom(values), 1, -1, rapid.ID).Draw(t, attribute), ", ") + "]"
		}
		uses := usesOf(t, "uses: {tools: [editor]}, profile: {values: {"+strings.Join([]string{
			some(Performer, ByDocument, ByDevice), some(Network, Networks()...), some(Resources, Sizes()...),
			some(Security, Encrypted, Plain), some(Reliability, Once, Retry),
		}, ", ")+"}}")
		flag := func(name string) bool { return rapid.Bool().Draw(t, name) }
		s := on(rapid.SampledFrom([]string{Office, Home, Public, Offline}).Draw(t, "kind"),
			Settings{Network: rapid.SampledFrom(Networks()).Draw(t, "widest"), NoTools: flag("no tools")},
			Readings{Mobile: flag("metered"), Battery: flag("battery"), LowBattery: flag("low"), Tools: []tools.Tool{tools.Standard("editor")}})
		outcome, obstacle := s.negotiate(uses, &negotiation.Memory{})
		if outcome.Contract == nil {
			if _, why, _ := strings.Cut(obstacle, "no contract: "); why == "" {
				t.Fatalf("no reason is given: %q", obstacle)
			}
			return
		}
		couldRun := false
		for attribute, values := range documentProfile(uses).Values {
			if _, accepted := values[outcome.Contract[attribute]]; !accepted || s.objection(uses, attribute, outcome.Contract[attribute]) != "" {
				t.Fatalf("%v breaks a limit on %s", outcome.Contract, attribute)
			}
			for value := range values {
				couldRun = couldRun || attribute == Network && s.admits(value) && s.objection(uses, Network, value) == ""
			}
		}
		if wait := Contract(outcome.Contract).Wait(s.Label); couldRun != (wait == "") {
			t.Fatalf("%v says %q, where running now is possible: %v", outcome.Contract, wait, couldRun)
		}
	})
}

func TestSettingsOfVersionOneAreKeptWhole(t *testing.T) {
	golden, err := os.ReadFile("testdata/v1/settings.json")
	var s Settings
	if err == nil {
		err = json.Unmarshal(golden, &s)
	}
	again, _ := json.Marshal(s)
	if now := s.In(Readings{Network: "5d1c0e0b7a3f9e42"}); err != nil || !bytes.Equal(again, bytes.TrimSpace(golden)) || now.Label != (Label{Home, true}) {
		t.Errorf("got %s, %v", again, err)
	}
}
