package merge

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Mark begins what stands in a cell or before a paragraph that people changed in different ways.
const Mark = "<<LWE clash:"

// Clash is one place in a file that people changed in different ways.
type Clash struct {
	// Place names it for the holder, and is unique in its file.
	Place string `json:"place"`
	// ID is what choices go by. Unlike a cell's address, it stays the same whatever else is chosen. By default it is the place.
	ID      string   `json:"id"`
	Was     string   `json:"was,omitempty"`
	Options []Option `json:"options"`
	// Marked says that the merged file shows the clash with a Mark, so that it can be settled there too.
	Marked bool `json:"marked,omitempty"`
}

// Option is what some people made of a place.
type Option struct {
	By   []string `json:"by"`
	Text string   `json:"text"`
}

// Choices maps the ids of clashes to the label of the version that the holder has chosen.
type Choices map[string]string

// Referee collects the clashes of one merge, and applies the holder's choices to them.
type Referee struct {
	Choices Choices
	// Open holds the clashes for which there is no choice.
	Open []Clash
	seen map[string]int
}

// Decide returns the index of the option that was chosen. If none was, it notes the clash and returns -1.
func (r *Referee) Decide(c Clash) int {
	if r.seen == nil {
		r.seen = map[string]int{}
	}
	c.ID = r.unique("id", cmp.Or(c.ID, c.Place))
	c.Place, c.Was, c.Options = Shorten(c.Place, 120), Shorten(c.Was, shownText), slices.Clone(c.Options)
	c.Place = r.unique("place", c.Place)
	if i := c.OptionOf(r.Choices[c.ID]); i >= 0 {
		return i
	}
	for i := range c.Options {
		c.Options[i].Text = Shorten(c.Options[i].Text, shownText)
	}
	r.Open = append(r.Open, c)
	return -1
}

func (r *Referee) unique(kind, name string) string {
	name = readableText(name)
	if r.seen[kind+name]++; r.seen[kind+name] > 1 {
		return name + " (" + strconv.Itoa(r.seen[kind+name]) + ")"
	}
	return name
}

// OptionOf returns the index of the option that has this label, or -1.
func (c Clash) OptionOf(label string) int {
	return slices.IndexFunc(c.Options, func(o Option) bool {
		return slices.ContainsFunc(o.By, func(by string) bool { return strings.EqualFold(by, label) })
	})
}

// Marker returns the text that stands for the clash in a cell.
func (c Clash) Marker() string {
	var options []string
	for _, o := range c.Options {
		options = append(options, strings.Join(o.By, " and ")+" has "+Shorten(o.Text, 200))
	}
	return Mark + " " + Shorten(strings.Join(options, " | "), 2000) + ">>"
}

const shownText = 2000

// Shorten makes text fit to show: one line of valid UTF-8, with at most so many characters.
func Shorten(text string, most int) string {
	runes := []rune(readableText(text[:min(len(text), 4*most+4)]))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}

func readableText(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text, "?"))
}

// Ballot gathers what the versions made of one place.
type Ballot[T any] struct {
	Options []Option
	Values  []T
	keys    []string
}

// Cast adds a version's value. Values with the same key count once.
func (b *Ballot[T]) Cast(by, key, text string, value T) {
	if i := slices.Index(b.keys, key); i >= 0 {
		b.Options[i].By = append(b.Options[i].By, by)
		return
	}
	b.keys, b.Values, b.Options = append(b.keys, key), append(b.Values, value), append(b.Options, Option{[]string{by}, text})
}
