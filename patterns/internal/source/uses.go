package source

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

var (
	usesKeys    = vocabulary{`"uses"`, "tools converters hosts private_hosts databases letters"}
	profileKeys = vocabulary{"a profile", "weights values"}
)

// uses reads an activity's "uses" and "profile".
func (r *reader) uses(declared, profile *node) *model.Uses {
	if declared.absent() && profile.absent() {
		return nil
	}
	k := r.keysOfMap(declared, usesKeys, "{hosts: [rates.example.org]}")
	u := &model.Uses{Pos: k.pos(0)}
	folded := func(key string) []string {
		var words []string
		for _, word := range r.words(k[key], u.Pos) {
			u.Lines[key+":"+model.Fold(word)] = u.Lines[key+":"+word]
			words = append(words, model.Fold(word))
		}
		return words
	}
	u.Tools, u.Hosts, u.PrivateHosts = folded("tools"), folded("hosts"), folded("private_hosts")
	for _, ending := range folded("converters") {
		u.Converters = append(u.Converters, strings.TrimPrefix(ending, "."))
	}
	if n := k["databases"]; n != nil && n.kind == mapping {
		for _, child := range n.children {
			access := model.Fold(r.word(child))
			if access != "read" && access != "write" {
				r.errorf(child.keyLine, "the database %s is used to read or to write; write one of those", model.Quote(child.key))
			}
			u.Databases = append(u.Databases, model.Database{Name: model.Fold(child.key), Write: access == "write"})
		}
	} else {
		for _, name := range folded("databases") {
			u.Databases = append(u.Databases, model.Database{Name: name})
		}
	}
	for _, role := range r.words(k["letters"], u.Pos) {
		u.Letters = append(u.Letters, model.Addressee{Name: role, Role: role})
	}
	u.Profile = r.profile(r.keysOfMap(profile, profileKeys, "{values: {network: [office, none]}}"))
	return u
}

func (r *reader) keysOfMap(n *node, v vocabulary, example string) keys {
	if n.absent() {
		return keys{}
	}
	if n.kind != mapping {
		r.errorf(n.keyLine, "%s needs keys, indented under it or written like %s", model.Quote(n.key), example)
	}
	return r.keys(n, v)
}

func (r *reader) profile(k keys) []model.Preference {
	byAttribute := map[string]*model.Preference{}
	of := func(n *node) *model.Preference {
		attribute := model.Fold(n.key)
		if byAttribute[attribute] == nil {
			byAttribute[attribute] = &model.Preference{Pos: model.Pos{Line: n.keyLine}, Attribute: attribute, Weight: 1}
		}
		return byAttribute[attribute]
	}
	for _, n := range r.entries(k["values"], "network: [office, none]") {
		p := of(n)
		if n.kind == mapping {
			for _, child := range n.children {
				p.Values = append(p.Values, model.Utility{Value: model.Fold(child.key), Worth: r.worth(child)})
			}
		} else {
			best := r.words(n, keys{}.pos(0))
			for i, value := range best {
				p.Values = append(p.Values, model.Utility{Value: model.Fold(value), Worth: math.Round(100-100*float64(i)/float64(len(best))) / 100})
			}
		}
		if len(p.Values) == 0 && !n.absent() {
			r.errorf(n.keyLine, "%s has no values; list those that the document accepts, the best first", model.Quote(n.key))
		}
	}
	for _, n := range r.entries(k["weights"], "network: 2") {
		of(n).Weight = r.worth(n)
	}
	var profile []model.Preference
	for _, attribute := range slices.Sorted(maps.Keys(byAttribute)) {
		profile = append(profile, *byAttribute[attribute])
	}
	return profile
}

func (r *reader) worth(n *node) float64 {
	worth, err := strconv.ParseFloat(r.word(n), 64)
	if err != nil || math.IsNaN(worth) || math.IsInf(worth, 0) {
		r.errorf(n.keyLine, "%s takes a number, written like 2 or 0.5", model.Quote(n.key))
		return 1
	}
	return worth
}
