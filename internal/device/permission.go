package device

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/library"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/tools"
	"example.org/lwe/patterns"
)

// ErrPermission says that the person has yet to allow or refuse what a service asks for.
var ErrPermission = errors.New("its service asks for your permission")

// A permission is one of these followed by what it is for, such as "host:rates.example.org".
const (
	MayOpen         = "tool:"
	MayConvert      = "converter:"
	MayReach        = "host:"
	MayReachPrivate = "private:"
	MayRead         = "read:"
	MayWrite        = "write:"
	MayMail         = "letters:"
)

// Declared returns the permissions that an activity would need for all that it uses.
func Declared(uses *patterns.Uses) []string {
	if uses == nil {
		return nil
	}
	var all []string
	add := func(may string, names ...string) {
		for _, name := range names {
			if may == MayReach || may == MayReachPrivate {
				name = strings.TrimSuffix(strings.TrimSuffix(name, ":443"), ":80")
			}
			if !slices.Contains(all, may+name) {
				all = append(all, may+name)
			}
		}
	}
	add(MayOpen, uses.Tools...)
	add(MayConvert, uses.Converters...)
	add(MayReach, uses.Hosts...)
	add(MayReachPrivate, uses.PrivateHosts...)
	for _, database := range uses.Databases {
		add(map[bool]string{false: MayRead, true: MayWrite}[database.Write], database.Name)
	}
	for _, to := range uses.Letters {
		add(MayMail, to.Role)
	}
	return all
}

func split(permission string) (may, name string) {
	may, name, _ = strings.Cut(permission, ":")
	return may + ":", name
}

// Covers reports whether the contract leaves room for a permission.
func (c Contract) Covers(permission string) bool {
	switch may, _ := split(permission); {
	case c[Performer] == ByPerson:
		return false
	case may == MayOpen || may == MayConvert:
		return c[Performer] == ByDevice
	default:
		return may == MayMail || c[Network] != None
	}
}

// Describe words a permission, to follow "may".
func Describe(permission string) string {
	may, name := split(permission)
	if may == MayOpen {
		name = tools.Noun(name)
	}
	return fmt.Sprintf(map[string]string{
		MayOpen:         "open the document's files in your %s",
		MayConvert:      "turn the document's files into %s with your converter",
		MayReach:        "send what this task sees to %s on the internet, and read the answers",
		MayReachPrivate: "send what this task sees to %s inside your own network or computer, and read the answers",
		MayRead:         "read your database %s, and pass on what it finds",
		MayWrite:        "read and change your database %s, and pass on what it finds",
		MayMail:         "send ordinary letters in your name to the thread's %s",
	}[may], name)
}

// grantFor returns what the person has answered about a thread's path. A path of the library is known by its name and
// publisher, so that answers outlast its versions; any other by its exact text and by who started the thread.
// An amended thread may keep services of its earlier paths, so its answers are its own.
func grantFor(tx *home.Tx, t *patterns.Thread) store.Grant {
	grant, version := store.Grant{Path: t.Path().Name(), From: t.Starter()}, library.Fingerprint(t.Path())
	if known, _ := library.Recognise(tx, t.Path()); known.ID != "" && !t.Amended() {
		grant.From, grant.Published, version = known.Publisher, true, ""
	}
	if t.Amended() {
		version += t.ID()
	}
	grant.ID = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q", grant.Path, grant.From, version)))
	if stored, ok := tx.Grant(grant.ID); ok {
		return stored
	}
	return grant
}

// Answer records the person's word on some of the permissions that a task's activity declares.
func Answer(tx *home.Tx, t *patterns.Thread, uses *patterns.Uses, permissions []string, allowed bool) error {
	grant, declared := grantFor(tx, t), Declared(uses)
	if len(declared) == 0 {
		return errors.New("this task's services ask for no permission")
	}
	for _, permission := range permissions {
		if !slices.Contains(declared, permission) {
			return fmt.Errorf("this task does not ask for %.80q; choose from: %s", permission, strings.Join(declared, ", "))
		}
		grant.Answers = append(without(grant.Answers, permission), store.Answer{Permission: permission, Allowed: allowed})
	}
	tx.SaveGrant(grant)
	tx.Touch(tx.Negotiating()...)
	return nil
}

func without(answers []store.Answer, permission string) []store.Answer {
	return slices.DeleteFunc(answers, func(a store.Answer) bool { return a.Permission == permission })
}

// Revoke forgets some answers of the grant that an id stands for, or all of them, so that the person is asked again.
func Revoke(tx *home.Tx, id string, permissions []string) error {
	found := slices.DeleteFunc(tx.Grants(), func(g store.Grant) bool { return !strings.HasPrefix(home.Short(g.ID), home.NormalID(id)) })
	if len(found) != 1 || home.NormalID(id) == "" {
		return fmt.Errorf("%.40q is not the id of one path's permissions; list them with: lwe permissions", id)
	}
	grant := found[0]
	if len(permissions) == 0 {
		grant.Answers = nil
	}
	for _, permission := range permissions {
		before := len(grant.Answers)
		if grant.Answers = without(grant.Answers, permission); len(grant.Answers) == before {
			return fmt.Errorf("%q has no permission %.80q; list them with: lwe permissions", grant.Path, permission)
		}
	}
	tx.SaveGrant(grant)
	tx.Touch(tx.Negotiating()...)
	return nil
}
