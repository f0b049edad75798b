package practice

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

const (
	// domain can never exist (RFC 2606).
	domain = "@practice.example"
	// maxPlayers bounds the engines that run at once.
	maxPlayers = 100
)

// Player is one person of the session.
type Player struct {
	// Name says which role they have: "Manager", or "Reviewers 2".
	Name    string `json:"name"`
	Address string `json:"address"`
	// Engine is nil for a guest, who has only a mailbox.
	Engine *lwe.Engine `json:"-"`

	guest bool
}

// script is what casting needs of a compiled path.
type script struct {
	Roles      []scriptRole `json:"roles"`
	Activities []struct {
		Join    int  `json:"join"`
		Protect bool `json:"protect"`
	} `json:"activities"`
}

type scriptRole struct {
	Name    string   `json:"name"`
	Starter bool     `json:"starter"`
	Fixed   []string `json:"fixed"`
	Many    bool     `json:"many"`
	Guest   bool     `json:"guest"`
	Count   int      `json:"count"`
}

func (w script) protects() bool {
	for _, activity := range w.Activities {
		if activity.Protect {
			return true
		}
	}
	return false
}

// size is how many people a role gets. Several are enough for every merger, with one who may come too late.
func (w script) size(role scriptRole) int {
	if !role.Many {
		return 1
	}
	enough := 2
	for _, activity := range w.Activities {
		enough = max(enough, activity.Join+1)
	}
	return cmp.Or(role.Count, enough)
}

// cast gives every role people of its own, unless the path fixes them. The first player is the starter.
func (w script) cast() (players []*Player, cast map[string][]string, err error) {
	cast = map[string][]string{}
	starter := "starter"
	if i := slices.IndexFunc(w.Roles, func(role scriptRole) bool { return role.Starter }); i >= 0 {
		starter = w.Roles[i].Name
	}
	taken := map[string]bool{}
	for _, role := range w.Roles {
		for _, address := range role.Fixed {
			taken[address] = true
		}
	}
	players = []*Player{{Name: spoken(starter), Address: invent(starter, taken)}}
	for _, role := range w.Roles {
		people := role.Fixed
		if role.Starter {
			people = []string{players[0].Address}
		} else if size := w.size(role); len(people) == 0 {
			for i := range size {
				people = append(people, invent(role.Name+ordinal(i, size), taken))
			}
		}
		cast[role.Name] = people
		for i, address := range people {
			if at := slices.IndexFunc(players, func(p *Player) bool { return p.Address == address }); at >= 0 {
				players[at].guest = players[at].guest && role.Guest
				continue
			}
			name := strings.TrimSpace(spoken(role.Name) + " " + ordinal(i, len(people)))
			if players = append(players, &Player{Name: name, Address: address, guest: role.Guest}); len(players) > maxPlayers {
				return nil, nil, errCrowd
			}
		}
	}
	return players, cast, nil
}

var errCrowd = fmt.Errorf("practice has room for %d people; try a copy of the path with fewer", maxPlayers)

// ordinal numbers one of several from 1, and leaves a single one without a number.
func ordinal(i, of int) string {
	if of == 1 {
		return ""
	}
	return strconv.Itoa(i + 1)
}

// invent returns an address that nobody has yet, made of the name if that can be.
func invent(name string, taken map[string]bool) string {
	address, err := patterns.Address(name + domain)
	for n := 1; err != nil || taken[address]; n++ {
		address, err = fmt.Sprint("person", n, domain), nil
	}
	taken[address] = true
	return address
}

func spoken(name string) string {
	letters := []rune(strings.NewReplacer("_", " ", "-", " ", ".", " ").Replace(name))
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}
