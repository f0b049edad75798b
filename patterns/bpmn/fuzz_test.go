package bpmn

import (
	"os"
	"strings"
	"testing"
)

// Whatever imports can be exported, and that export can be read.
func FuzzImport(f *testing.F) {
	own, err := os.ReadFile("testdata/v1/purchase.bpmn")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(own[:strings.Index(string(own), "<bpmndi:BPMNDiagram")]) + "</definitions>")
	f.Add(modelOf(sub("s", "<multiInstanceLoopCharacteristics/>", "a > and1 > b", "and1 > c"), "s > xor1 > d if ${n > 1}", "xor1 > s by default",
		event("boundaryEvent", "e", `attachedToRef="s" cancelActivity="false"`, timerAfter("R2/P1D")), "e > d"))
	f.Fuzz(func(t *testing.T, text string) {
		yaml, _, err := Import(text, "")
		if err != nil {
			return
		}
		xml, _, err := Export(load(t, yaml))
		if err == nil {
			_, err = readDocument(string(xml))
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

// No condition keeps a model from importing.
func FuzzCondition(f *testing.F) {
	for _, seed := range []string{"${a.b > -1 && !empty c}", `= some x in y satisfies x = "z"`, "getDataObject('a') in [1..2]", `a.equals("b")`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, condition string) {
		begin(t, modelOf("a > xor1 > b if "+condition, "xor1 > c by default"))
	})
}
