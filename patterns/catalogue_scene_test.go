package patterns

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// scene is a world whose people follow a script, and whose clients do their chores whenever mail comes.
type scene struct {
	*world
	now time.Time
	// hasty people go on as soon as they can, while other mail is still on its way.
	hasty bool
}

func newScene(t testing.TB, path *Path, random *rand.Rand, hasty bool) *scene {
	var roles []string
	for _, role := range path.OpenRoles() {
		if role.Many {
			roles = append(roles, role.Name+"=bob,cy,dee")
		} else {
			roles = append(roles, role.Name+"="+role.Name)
		}
	}
	w := &world{play: beginPath(t, path, roles...), random: random, clients: map[string]*Thread{},
		told: map[string]bool{}}
	for _, name := range []string{"ann", "bob", "cy", "dee"} {
		w.people = append(w.people, name+"@x.org")
		w.clients[name+"@x.org"] = NewThread(w.thread.id, nil)
	}
	w.learn("ann@x.org", w.thread.id)
	return &scene{world: w, now: w.thread.Updated(), hasty: hasty}
}

func (s *scene) act(script string) {
	for line := range strings.Lines(script) {
		moves, want, expects := strings.Cut(strings.TrimSpace(line), " => ")
		switch {
		case strings.HasPrefix(line, "#"):
			continue
		case moves == "settle":
			s.settle()
			continue
		case !expects:
			s.t.Fatalf("%q does not say what must be open", line)
		}
		together := strings.Split(moves, " & ")
		if len(together) > 1 {
			s.settle()
		}
		for _, move := range together {
			s.move(strings.Fields(move))
		}
		s.deliverUntil(func() bool { return s.hasty && summary(s.thread, "") == want })
		if got := summary(s.thread, ""); got != want {
			s.t.Fatalf("after %q there is: %s\nwant: %s", moves, got, want)
		}
		if !s.hasty {
			s.checkHolders(moves)
		}
	}
	s.settle()
	s.checkAgreement()
}

func (s *scene) move(words []string) {
	person := words[0] + "@x.org"
	var step Step
	var err error
	switch words[1] {
	case "pass":
		s.settle()
		span, err := model.ParseSpan(words[0])
		s.must(err)
		s.now = span.After(s.now)
		for _, person := range s.people {
			s.chores(person)
		}
		return
	case "signals":
		s.deliverUntil(func() bool { return len(s.clients[person].Signals(person)) > 0 })
		step, err = s.clients[person].Signal(person, words[2], nil, "")
	case "cancels":
		step, err = s.clients[person].Draft(Step{Kind: KindCancel, By: person})
	default:
		step = s.completion(person, words[1], words[2:])
	}
	s.must(err)
	s.take(step)
	s.chores(person)
}

func (s *scene) completion(person, activity string, words []string) Step {
	client := s.clients[person]
	ready := func(t Task) bool { return t.Holder == person && t.Activity == activity && t.Ready && t.Blocked == "" }
	s.deliverUntil(func() bool { return slices.ContainsFunc(client.Tasks(), ready) })
	i := slices.IndexFunc(client.Tasks(), ready)
	if i < 0 {
		s.t.Fatalf("%s cannot do %q, and has: %s", person, activity, summary(client, person))
	}
	sheet, err := client.Sheet(client.Tasks()[i].ID, nil, s.value)
	s.must(err)
	var decision Decision
	for _, word := range words {
		if field, typed, isField := strings.Cut(word, "="); isField {
			s.must(sheet.Enter(field, typed))
		} else {
			decision.Outcome = word
		}
	}
	step, err := sheet.Complete(decision, s.keep)
	s.must(err)
	return step
}

func (s *scene) take(step Step) {
	s.now = s.now.Add(time.Second)
	step.At = s.now
	body, err := json.Marshal(step)
	s.must(err)
	id := hashOf(body)
	s.bodies[id], s.order = body, append(s.order, id)
	if s.thread.Add(id, body); !s.thread.Valid(id) {
		s.t.Fatalf("an honest step was set aside: %v", s.thread.Rejected())
	}
	s.learn(step.By, id)
}

// chores takes the steps that a client takes without its person.
func (s *scene) chores(person string) {
	client := s.clients[person]
	clerk := Clerk{Person: person, Values: s.value, Started: func(string) bool { return false }, Automatic: true,
		Informed: true}
	automatic := func(t Task) bool { return t.Holder == person && t.Blocked == "" && (t.Short || t.Auto && t.Ready) }
	for {
		clerk.Now = s.now
		step, found, _ := client.Chore(clerk)
		if !found {
			i := slices.IndexFunc(client.Tasks(), automatic)
			if i < 0 {
				return
			}
			sheet, err := client.Sheet(client.Tasks()[i].ID, nil, s.value)
			s.must(err)
			step, err = sheet.Complete(Decision{}, s.keep)
			s.must(err)
		}
		s.take(step)
	}
}

func (s *scene) deliverUntil(enough func() bool) {
	for len(s.mail) > 0 && !enough() {
		had := map[string]int{}
		for person, client := range s.clients {
			had[person] = len(client.nodes)
		}
		s.deliver()
		for _, person := range s.people {
			if len(s.clients[person].nodes) > had[person] {
				s.chores(person)
			}
		}
	}
}

func (s *scene) settle() { s.deliverUntil(func() bool { return false }) }

// A merger's holder need not have heard how many components there will be in all.
var needed = regexp.MustCompile(`/\d+`)

// checkHolders makes sure that, once the mail is in, everyone has just the tasks that the whole history gives them.
func (s *scene) checkHolders(after string) {
	s.checkOutline(s.thread)
	for _, person := range s.people {
		got, want := summary(s.clients[person], person), summary(s.thread, person)
		if needed.ReplaceAllString(got, "/") != needed.ReplaceAllString(want, "/") {
			s.t.Fatalf("after %q, %s has: %s\nwant: %s", after, person, got, want)
		}
	}
}
