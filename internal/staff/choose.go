package staff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/patterns"
)

// turnSetting counts this home's choices. Followed by an address, it holds the turn at which that person was last chosen.
const turnSetting = "staff turn "

// Chooser fills the roles of one step.
type Chooser struct {
	tx     *home.Tx
	chosen []string
}

// NewChooser returns a chooser that lasts as long as the transaction.
func NewChooser(tx *home.Tx) *Chooser { return &Chooser{tx: tx} }

// Choose returns the candidates whom this home chose least lately, and among equals the first on the list.
func (c *Chooser) Choose(search patterns.StaffSearch) ([]string, error) {
	candidates, err := Load(c.tx).Find(search)
	if err != nil {
		return nil, err
	}
	turns := map[string]int{}
	for _, address := range candidates {
		if turns[address] = c.turn(address); slices.Contains(c.chosen, address) {
			turns[address] = c.turn("") + 1
		}
	}
	slices.SortStableFunc(candidates, func(a, b string) int { return cmp.Compare(turns[a], turns[b]) })
	candidates = candidates[:cmp.Or(search.Count, len(candidates))]
	c.chosen = append(c.chosen, candidates...)
	return candidates, nil
}

func (c *Chooser) turn(address string) int {
	turn, _ := strconv.Atoi(c.tx.Setting(turnSetting + address)) // 0 for never
	return turn
}

// Remember sends those who were chosen to the back of the queue.
func (c *Chooser) Remember() {
	for _, address := range c.chosen {
		turn := strconv.Itoa(c.turn("") + 1)
		c.tx.SetLocal(turnSetting, turn)
		c.tx.SetLocal(turnSetting+address, turn)
	}
}

// Find returns everyone who meets a search, or an error if they are too few.
func (l List) Find(search patterns.StaffSearch) ([]string, error) {
	if len(l.People) == 0 {
		return nil, errors.New("you have no staff list; add one with lwe staff import FILE")
	}
	people, who, err := l.People, []string{}, error(nil)
	if search.As != "" {
		if people, err = l.related(search.Of, search.As); err != nil {
			return nil, err
		}
		who = append(who, fmt.Sprintf("as %s of %s", search.As, strings.Join(search.Of, ", ")))
	}
	for _, trait := range search.With {
		column := l.column(trait.Column)
		if column < 0 {
			return nil, l.noColumn(trait.Column)
		}
		people = slices.DeleteFunc(slices.Clone(people), func(p Person) bool { return !has(p.Cells[column], trait.Value) })
		who = append(who, fmt.Sprintf("with %s %.80q", trait.Column, trait.Value))
	}
	var found, barred []string
	for _, person := range people {
		if slices.Contains(search.Not, person.Address) {
			barred = append(barred, person.Address)
		} else {
			found = append(found, person.Address)
		}
	}
	if len(found) >= max(search.Count, 1) {
		return found, nil
	}
	return nil, tooFew(len(found), search.Count, strings.Join(who, " and "), barred)
}

func tooFew(found, needed int, who string, barred []string) error {
	text := "your staff list has nobody " + who
	if found > 0 {
		text = fmt.Sprintf("it needs %d people %s, and your staff list has %d", needed, who, found)
	}
	if len(barred) > 0 {
		text += ", apart from " + strings.Join(barred, ", ") + ", whom the path rules out"
	}
	return errors.New(text + "; import a fuller list")
}

func (l List) noColumn(name string) error {
	return fmt.Errorf("your staff list has no column %q (it has: %.300s); import a list with that column",
		name, cmp.Or(strings.Join(l.Columns, ", "), "only names and addresses"))
}

// related returns whom a column gives for some people.
func (l List) related(of []string, as string) ([]Person, error) {
	column := l.column(as)
	if column < 0 {
		return nil, l.noColumn(as)
	}
	var related []Person
	for _, address := range of {
		person, listed := l.person(address)
		if !listed {
			return nil, fmt.Errorf("%s is not on your staff list; import a fuller list", address)
		}
		for _, written := range values(person.Cells[column], betweenPeople) {
			people, err := l.resolve(written)
			if err != nil {
				return nil, fmt.Errorf("your staff list gives %.80q as %s of %s, %w", written, as, address, err)
			}
			for _, p := range people {
				if !slices.ContainsFunc(related, func(other Person) bool { return other.Address == p.Address }) {
					related = append(related, p)
				}
			}
		}
	}
	return related, nil
}

// person returns someone's row, or an empty one if they are not listed.
func (l List) person(address string) (_ Person, listed bool) {
	if i := slices.IndexFunc(l.People, func(p Person) bool { return p.Address == address }); i >= 0 {
		return l.People[i], true
	}
	return Person{Address: address, Cells: make([]string, len(l.Columns))}, false
}

// resolve finds people by address or by name. A comma is between two people only where it is not part of one's name.
func (l List) resolve(written string) ([]Person, error) {
	if address, err := patterns.Address(written); err == nil {
		person, _ := l.person(address)
		return []Person{person}, nil
	}
	wanted := nameWords(written)
	people := slices.DeleteFunc(slices.Clone(l.People), func(p Person) bool { return p.Name == "" || nameWords(p.Name) != wanted })
	switch pieces := values(written, ","); {
	case len(people) == 1:
		return people, nil
	case len(people) > 1:
		return nil, errors.New("and several people have that name; put the address in the list")
	case len(pieces) < 2 || len(pieces) > maxColumns:
		return nil, errors.New("who is not on it; put their address in the list")
	default:
		for _, piece := range pieces {
			found, err := l.resolve(piece)
			if err != nil {
				return nil, err
			}
			people = append(people, found...)
		}
		return people, nil
	}
}

// nameWords is the same for "Ann Okafor" and "OKAFOR, Ann".
func nameWords(name string) string {
	return strings.Join(slices.Sorted(slices.Values(values(fold(name), ", "))), " ")
}
