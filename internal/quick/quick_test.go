package quick

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"example.org/lwe/patterns"
)

func load(yaml string) (*patterns.Path, []patterns.Finding) {
	return patterns.Load(fstest.MapFS{"path.yaml": {Data: []byte(yaml)}})
}

func TestEveryShapeIsASoundPathAndIsRecognised(t *testing.T) {
	for ask := range wordings {
		for people := 1; people <= 3; people++ {
			for need := range people + 1 {
				s := Shape{Ask: ask, People: people, Need: need, Due: []string{"", Deadline, "3 days"}[(people+need)%3]}
				path, err := s.Path()
				if err != nil {
					t.Fatalf("%+v: %v\n%s", s, err, s.YAML())
				}
				if path.Proved() == 0 || !Recognise(path) {
					t.Errorf("%+v: proved over %d states, recognised: %t", s, path.Proved(), Recognise(path))
				}
			}
		}
	}
}

func TestAPathThatOnlyCallsItselfAQuickRouteIsNotRecognised(t *testing.T) {
	yaml := Shape{Ask: "approve", People: 2}.YAML()
	path, findings := load(strings.Replace(yaml, "reject: refusal", "reject: result", 1))
	if path == nil || Recognise(path) {
		t.Errorf("a rejection that counts as an approval passes for a quick route: %v", findings)
	}
}

var monday = time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)

func TestDeadlinesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		" ": "", "3d": "3d", "in 2  Weeks": "2 Weeks", "5 working days": "5 working days", "Today": "2026-03-02",
		"tomorrow": "2026-03-03", "friday": "2026-03-06", "Monday": "2026-03-09", "31.03.2026": "2026-03-31",
		"31 March 2026": "2026-03-31", "2026-03-01": "has passed", "04/05/2026": "ambiguous", "soon": "length of time",
		"0d": "leaves no time", "31 March": "like", "3d\"\nauto: true": "cannot be used",
	} {
		due, got, err := ReadDeadline(typed, monday)
		if err == nil {
			_, err = Shape{Ask: "approve", People: 1, Due: due}.Path()
		}
		if due != Deadline {
			got = due
		}
		if err != nil && (want == "" || !strings.Contains(err.Error(), want) || want[0] <= '9') || err == nil && got != want {
			t.Errorf("%q gives %q, %v; want %q", typed, got, err, want)
		}
	}
}

func FuzzReadDeadline(f *testing.F) {
	for _, seed := range []string{"3d", "in 5 working days", "friday", "2026-03-31"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		due, _, err := ReadDeadline(typed, monday)
		if err != nil {
			return
		}
		if path, err := (Shape{Ask: "edit", People: 1, Due: due}).Path(); err == nil && !Recognise(path) {
			t.Errorf("the deadline %q makes a path that is no quick route", typed)
		}
	})
}

func BenchmarkLargestRoute(b *testing.B) {
	for b.Loop() {
		if _, err := (Shape{Ask: "approve", People: MaxPeople, Need: MaxPeople / 2, Due: Deadline}).Path(); err != nil {
			b.Fatal(err)
		}
	}
}
