package negotiation

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"
)

func carried(tb testing.TB, m Memory) (arrived Memory) {
	tb.Helper()
	data, err := json.Marshal(m)
	if err == nil {
		err = json.Unmarshal(data, &arrived)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return arrived
}

// three returns a document and two kinds of device.
func three() (document, office, travelling Profile) {
	random := rand.New(rand.NewPCG(3, 3))
	return generate(random, shapes[2]), generate(random, shapes[2]), generate(random, shapes[2])
}

func TestADocumentTellsKindsOfDeviceApart(t *testing.T) {
	document, office, travelling := three()
	var memory Memory
	first := []Outcome{mustBargain(t, document, office, &memory), mustBargain(t, document, travelling, &memory)}
	memory = carried(t, memory)
	for i, device := range []Profile{office, travelling} {
		again := mustBargain(t, document, device, &memory)
		if first[i].Recognised || !again.Recognised || len(again.Offers) != 3 || !maps.Equal(again.Contract, first[i].Contract) {
			t.Errorf("first %v, then %v", first[i], again)
		}
	}
	if memory.Kinds() != 2 {
		t.Errorf("it knows %d kinds", memory.Kinds())
	}
	if other := mustBargain(t, travelling, office, &memory); other.Recognised {
		t.Error("what one profile learnt was used with another")
	}
}

func TestAWrongGuessCostsTwoOffers(t *testing.T) {
	document, office, _ := three()
	var memory Memory
	first := mustBargain(t, document, office, &memory)
	memory.kinds[0].Mark -= 10
	again := mustBargain(t, document, office, &memory)
	if again.Recognised || !again.Offers[2].Recalled || !reflect.DeepEqual(again.Offers[4:], first.Offers[2:]) {
		t.Errorf("first %v, then %v", first, again)
	}
}

func TestAForgedMemoryLiftsNoLimit(t *testing.T) {
	document, office, _ := three()
	forbidden := mustBargain(t, document, office, nil).Contract
	var before, memory Memory
	mustBargain(t, document, office, &before)
	office.Never = []Terms{forbidden}
	mustBargain(t, document, office, &memory)
	memory.kinds[0].Contract, memory.kinds[0].Mark = before.kinds[0].Contract, before.kinds[0].Mark
	if got := mustBargain(t, document, office, &memory).Contract; !office.Allows(got) {
		t.Errorf("the contract is %v", got)
	}
}

func TestAFullMemoryStaysSmallAndKeepsTheLatest(t *testing.T) {
	var memory Memory
	for i := range 100 {
		last := maxOffers - 1
		memory.learn(kind{strings.Repeat("f", subjectLength), []int{last, last, last}, last - i, 100}, nil)
	}
	if memory = carried(t, memory); memory.Kinds() != maxKinds || memory.kinds[0].Contract != maxOffers-100 {
		t.Errorf("it holds %v", memory.kinds)
	}
}

func TestMemoryOfVersionOne(t *testing.T) {
	data, err := os.ReadFile("testdata/v1/memory.json")
	var memory Memory
	if err == nil {
		err = json.Unmarshal(data, &memory)
	}
	if err != nil {
		t.Fatal(err)
	}
	if document, office, _ := three(); !mustBargain(t, document, office, &memory).Recognised {
		t.Error("the device was not recognised")
	}
}

func TestBadMemoriesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 2, "kinds": "other"}`:             "newer",
		`{"kinds": []}`:                                "damaged",
		`{"version": 1, "kinds": [{}]}`:                "damaged",
		`"` + strings.Repeat("x", MaxMemorySize) + `"`: "bytes",
	} {
		if err := json.Unmarshal([]byte(text), new(Memory)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s gave %v", text, err)
		}
	}
}

func FuzzMemory(f *testing.F) {
	golden, err := os.ReadFile("testdata/v1/memory.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(golden)
	document, office, _ := three()
	f.Fuzz(func(t *testing.T, data []byte) {
		var memory Memory
		if memory.UnmarshalJSON(data) == nil {
			if got := mustBargain(t, document, office, &memory).Contract; !office.Allows(got) {
				t.Errorf("the contract is %v", got)
			}
			carried(t, memory)
		}
	})
}
