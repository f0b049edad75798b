package lwe_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

func TestAModelIsImportedInAnyEncodingAndWithAnyPrefix(t *testing.T) {
	const model = `<?xml version="1.0" encoding="DECLARED"?>` + "\r\n" +
		`<m:definitions xmlns:m="http://www.omg.org/spec/BPMN/20100524/MODEL"><m:process><m:task id="a" name="Rechnung klären"/></m:process></m:definitions>`
	for _, saved := range []struct {
		declared string
		as       encoding.Encoding
	}{
		{"UTF-8", unicode.UTF8BOM}, {"ISO-8859-1", charmap.ISO8859_1}, {"UTF-8", charmap.Windows1252},
		{"UTF-16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}, {"UTF-16", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	} {
		file := filepath.Join(t.TempDir(), "Invoices.bpmn")
		data, err := saved.as.NewEncoder().Bytes([]byte(strings.Replace(model, "DECLARED", saved.declared, 1)))
		if err == nil {
			err = os.WriteFile(file, data, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		yaml, _, err := lwe.ImportBPMN(file)
		if err != nil || !strings.Contains(string(yaml), "name: Invoices") || !strings.Contains(string(yaml), "rechnung_klären:") {
			t.Errorf("%v: %v\n%s", saved, err, yaml)
		}
	}
}

// Every sample is played to its end by people who decide at random, raise what is awaited, and let time pass.
func TestEverySampleModelImportsAndRunsToItsEnd(t *testing.T) {
	reference, _ := filepath.Glob("../../shared/samples/bpmn/reference/*.bpmn")
	exports, _ := filepath.Glob("../../shared/samples/bpmn/vendors/*/*.bpmn")
	if len(reference) == 0 {
		t.Skip("the sample models are not in ../shared/samples/bpmn")
	}
	t.Logf("%d reference models and %d exports", len(reference), len(exports))
	for _, file := range append(reference, exports...) {
		yaml, _, err := lwe.ImportBPMN(file)
		if err != nil {
			t.Error(err)
			continue
		}
		path, findings := patterns.Load(fstest.MapFS{"path.yaml": {Data: yaml}})
		if path == nil {
			t.Fatal(file, findings)
		}
		for seed := range uint64(5) {
			if thread, err := playAtRandom(path, rand.New(rand.NewPCG(seed, 0))); err != nil || thread.State() != patterns.Finished {
				t.Errorf("%s, seed %d: %v; it is %s, with %+v", file, seed, err, thread.State(), thread.Tasks())
			}
		}
	}
}

func playAtRandom(path *patterns.Path, random *rand.Rand) (*patterns.Thread, error) {
	now := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	machine, err := path.Start(now, nil)
	if err != nil {
		return patterns.NewThread("", nil), err
	}
	thread := machine.Thread()
	for turn := 0; turn < 500 && err == nil && thread.State() == patterns.Running; turn++ {
		moves := []func() error{func() error {
			now = now.Add(20 * time.Hour)
			_, err := machine.Run(now)
			return err
		}}
		for _, task := range thread.Tasks() {
			if task.Ready && task.Blocked == "" {
				move := func() error { return machine.Do(task.Activity, answerAtRandom(random)) }
				moves = append(moves, move, move, move)
			}
		}
		for _, signal := range thread.Signals(thread.Starter()) {
			if signal.Awaited {
				moves = append(moves, func() error { return machine.Signal(signal.Name) })
			}
		}
		err = moves[random.IntN(len(moves))]()
	}
	return thread, err
}

func answerAtRandom(random *rand.Rand) patterns.Action {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	return func(task patterns.Task, sheet *patterns.Sheet) (string, error) {
		for _, entry := range sheet.Entries() {
			if !entry.Editable || !entry.Field.Required {
				continue
			}
			typed := pick("1", "0")
			if len(entry.Field.Choices) > 0 {
				typed = pick(entry.Field.Choices...)
			} else if entry.Field.Item != nil {
				typed = "1;2"
			}
			if err := sheet.Enter(entry.Name, typed); err != nil {
				return "", err
			}
		}
		if len(task.Outcomes) == 0 {
			return "", nil
		}
		return pick(task.Outcomes...), nil
	}
}
