package device

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/negotiation"
	"example.org/lwe/patterns"
)

// Standing is how a task's services stand with this device now.
type Standing struct {
	Situation Situation
	// Agreed has the contract, unless there is none or the activity declares nothing.
	Agreed store.Services
	// Obstacle says why no service can run: there is no contract, or it excludes this network.
	Obstacle string
	// Grant holds the person's answers. Asked holds the permissions that the contract leaves room for.
	Grant store.Grant
	Asked []string
	uses  *patterns.Uses
}

// Assess returns a task's standing. A contract that was agreed earlier holds for as long as services can run under it.
func Assess(tx *home.Tx, t *patterns.Thread, uses *patterns.Uses, earlier store.Services) Standing {
	s := Standing{Agreed: earlier, uses: uses}
	if uses == nil {
		s.Agreed.Contract = nil
		return s
	}
	s.Situation, s.Grant = Present(tx), grantFor(tx, t)
	if s.Situation.NoMemory {
		s.Agreed.Memory = ""
	}
	if terms := earlier.Contract; terms == nil || !documentProfile(uses).Allows(terms) || !s.Situation.profile(uses, false).Allows(terms) {
		s.bargain(t.Memory())
	}
	if s.Obstacle == "" {
		s.Obstacle = s.Contract().Wait(s.Situation.Label)
		s.Asked = slices.DeleteFunc(Declared(uses), func(p string) bool { return !s.Contract().Covers(p) })
	}
	return s
}

func (s *Standing) bargain(carried string) {
	var memory *negotiation.Memory
	if !s.Situation.NoMemory {
		memory = &negotiation.Memory{}
		_ = json.Unmarshal([]byte(carried), memory) // without its memory the bargain only takes longer
	}
	var outcome negotiation.Outcome
	outcome, s.Obstacle = s.Situation.negotiate(s.uses, memory)
	s.Agreed.Contract, s.Agreed.Offers, s.Agreed.Recognised = outcome.Contract, len(outcome.Offers), outcome.Recognised
	if s.Agreed.Memory = ""; memory != nil && memory.Kinds() > 0 {
		if learnt, err := json.Marshal(memory); err == nil && string(learnt) != carried {
			s.Agreed.Memory = string(learnt)
		}
	}
}

// Contract returns the contract, or nil.
func (s Standing) Contract() Contract { return s.Agreed.Contract }

// Answer returns the person's word on a permission.
func (s Standing) Answer(permission string) (allowed, answered bool) {
	i := slices.IndexFunc(s.Grant.Answers, func(a store.Answer) bool { return a.Permission == permission })
	return i >= 0 && s.Grant.Answers[i].Allowed, i >= 0
}

// Allowed returns the permissions that the services have.
func (s Standing) Allowed() []string {
	return slices.DeleteFunc(slices.Clone(s.Asked), func(p string) bool { allowed, _ := s.Answer(p); return !allowed })
}

func (s Standing) unanswered() []string {
	return slices.DeleteFunc(slices.Clone(s.Asked), func(p string) bool { _, answered := s.Answer(p); return answered })
}

// Runnable returns why the task's services cannot run now, if so.
func (s Standing) Runnable(task store.Task) error {
	if s.Obstacle != "" {
		return fmt.Errorf("%q is blocked: %s", task.Title, s.Obstacle)
	}
	var wishes []string
	for _, permission := range s.unanswered() {
		wishes = append(wishes, Describe(permission))
	}
	if wishes == nil {
		return nil
	}
	return fmt.Errorf("%q cannot go on yet: %w to\n- %s\nAnswer with: lwe allow %s (or lwe deny %[4]s)",
		task.Title, ErrPermission, strings.Join(wishes, "\n- "), home.Short(task.ID))
}

// Lacks says which of the declared tools and databases the device does not have, and what to do.
func (s Standing) Lacks() []string {
	if s.Contract() == nil || s.Contract()[Performer] == ByPerson {
		return nil
	}
	return append(s.Situation.lackingTools(s.uses), s.lackingDatabases()...)
}

func (s Standing) lackingDatabases() []string {
	var lacks []string
	for _, database := range s.uses.Databases {
		if s.Situation.Databases[database.Name] == "" && s.Contract()[Network] != None {
			lacks = append(lacks, NoDatabase(database.Name))
		}
	}
	return lacks
}

// NoDatabase says that a database has not been set up.
func NoDatabase(name string) string {
	return fmt.Sprintf("the database %s is not set up on this device; add it with: lwe database add %[1]s URL", name)
}

// Hindrance says why the task's services do not run without the person, or returns "".
func (s Standing) Hindrance(task string) string {
	switch lacks := s.lackingDatabases(); {
	case s.Contract()[Performer] == ByPerson:
		return "by its contract with this device, you do it by hand"
	case len(s.unanswered()) > 0:
		return "its service asks for your permission; see: lwe show " + home.Short(task)
	case len(s.Allowed()) < len(s.Asked):
		return "you have refused its service something, so it runs only when you start it"
	case len(lacks) > 0:
		return lacks[0]
	}
	return ""
}

// maxThreadsRecalled is how many of a path's latest threads are looked at for a memory.
const maxThreadsRecalled = 5

// Inherited returns the memory with which a new thread begins: that of the latest one which the person started on the
// same path.
func Inherited(tx *home.Tx, path *patterns.Path) string {
	if !path.Negotiates() || Load(tx).NoMemory {
		return ""
	}
	for _, thread := range tx.LatestStartedBy(tx.Addresses(), path.Name(), maxThreadsRecalled) {
		if memory := tx.Thread(thread).Memory(); memory != "" {
			return memory
		}
	}
	return ""
}
