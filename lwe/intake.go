package lwe

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/witness"
)

// Intake says which ordinary mail starts a thread of a path, on this device.
type Intake struct {
	// Path is the path's name.
	Path string `json:"path"`
	// To is the person's address to which the mail goes; the first, if it is left out.
	To string `json:"to"`
	// Subject holds the words that the subject must have. Without any, every new mail that a person wrote counts.
	Subject string `json:"subject,omitempty"`
	// Sender is the guest role of whoever sends the mail; the only one, if it is left out. Roles names the others' people.
	Sender string              `json:"sender"`
	Roles  map[string][]string `json:"roles,omitempty"`
}

func describeIntake(i store.Intake) Intake {
	return Intake{Path: i.Name, To: i.To, Subject: i.Subject, Sender: i.Sender, Roles: i.Roles}
}

// Intakes returns them by the names of their paths.
func (e *Engine) Intakes() ([]Intake, error) {
	return home.Read(e.home, func(tx *home.Tx) ([]Intake, error) { return each(tx.Intakes(), describeIntake), nil })
}

// SenderRoles returns the roles that the sender of a mail can get; see [Intake].
func (p *Path) SenderRoles() []string { return witness.SenderRoles(p.source.path, nil) }

// AddIntake has the mail that arrives from now on start threads of a path, in place of any earlier intake of a path of that
// name. A path that is not in the library is published there.
func (e *Engine) AddIntake(path *Path, in Intake) (Intake, error) {
	added, err := home.Change(e.home, func(tx *home.Tx) (store.Intake, error) {
		return witness.AddIntake(tx, path.source.path, store.Intake{To: in.To, Subject: in.Subject, Sender: in.Sender, Roles: in.Roles})
	})
	if err == nil && (path.Publisher == "" || path.Offered) {
		if _, err = e.Publish(path); err != nil {
			_ = e.RemoveIntake(added.Name) // it has just been added
		}
	}
	return describeIntake(added), err
}

// RemoveIntake stops mail from starting the path of that name. Its threads go on.
func (e *Engine) RemoveIntake(path string) error {
	return e.home.Update(func(tx *home.Tx) error {
		intakes := tx.Intakes()
		i := slices.IndexFunc(intakes, func(i store.Intake) bool { return strings.EqualFold(i.Name, strings.TrimSpace(path)) })
		if i < 0 {
			return fmt.Errorf("no mail starts a path called %q; list those that it does with: lwe intake", path)
		}
		tx.RemoveIntake(intakes[i].Name)
		return nil
	})
}
