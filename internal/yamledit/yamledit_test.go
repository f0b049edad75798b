package yamledit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func get(n *Node, keys ...string) *Node {
	for _, key := range keys {
		n = n.Get(key)
	}
	return n
}

func rewritten(t *testing.T, text string, change func(*Node)) string {
	t.Helper()
	f, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	tree := f.Tree()
	change(tree)
	data, err := f.Rewrite(tree)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestOnlyWhatChangesIsWritten(t *testing.T) {
	set := func(value *Node, keys ...string) func(*Node) {
		return func(n *Node) { get(n, keys[:len(keys)-1]...).Set(keys[len(keys)-1], value) }
	}
	long := strings.Repeat("word ", 18) + "end"
	for _, c := range []struct {
		name, before, after string
		change              func(*Node)
	}{
		{"a value keeps its comment", "a:   1   # why\nb:  'x'\n", "a: 2   # why\nb:  'x'\n", set(Text("2"), "a")},
		{"a new key", "a:\n    b: 1 # one\n# end\n", "a:\n    b: 1 # one\n    c: \"x: y\"\n# end\n",
			set(Text("x: y"), "a", "c")},
		{"no last line end", "a: 1", "a: 1\nb: 2", set(Text("2"), "b")},
		{"in brackets", "a: { b: 1,c: [x] }\n", "a: { b: 1,c: [x], d: \"p, q\" }\n", set(Text("p, q"), "a", "d")},
		{"an empty value", "a:\nb: {c}\n", "a: 1\nb: {c: 2}\n", func(n *Node) {
			n.Set("a", Text("1"))
			n.Get("b").Set("c", Text("2"))
		}},
		{"a renamed key", "# top\na: 1\n# about b\nb:  {c: 2} # too\n", "# top\na: 1\n# about b\nz:  {c: 2} # too\n",
			func(n *Node) { n.Get("b").Key = "z" }},
		{"a deleted key takes its own comment only", "a: 1\n# part two\n\n# about b\nb: 2\nc: 3\n",
			"a: 1\nc: 3\n# part two\n", func(n *Node) { n.Delete("b") }},
		{"the first key of an item", "a:\n- b: 1\n  c: 2\n", "a:\n- c: 2\n",
			func(n *Node) { n.Get("a").Children[0].Delete("b") }},
		{"moved entries take their comments", "m:\n  # one\n  a: 1\n  b: 2 # two\n", "m:\n  b: 2 # two\n  # one\n  a: 1\n",
			func(n *Node) { slices.Reverse(n.Get("m").Children) }},
		{"blank lines between entries go on", "m:\n  a:\n    x: 1\n\n  b:\n    x: 2\n",
			"m:\n  a:\n    x: 1\n\n  b:\n    x: 2\n\n  c:\n    x: 3\n",
			set(&Node{Kind: Map, Block: true, Children: []*Node{Text("3").Under("x")}}, "m", "c")},
		{"a block that becomes a word", "a: # head\n  - x # one\n  - y\nb: 1\n", "a: z # head\n# one\nb: 1\n",
			set(Text("z"), "a")},
		{"paragraphs", "a: x # why\n    # more\nb: 1\n", "a: | # why\n  one\n\n  two\n# more\nb: 1\n",
			set(Text("one\n\ntwo"), "a")},
		{"brackets that outgrow their line", "a: {b: 1} # why\n", "a: # why\n  b: 1\n  c: " + long + "\n",
			set(Text(long), "a", "c")},
		{"an alias whose anchor changes alone", "a: &r [x]\nb: *r\n", "a: &r [y]\nb: [x]\n",
			func(n *Node) { n.Get("a").Children[0].Text = "y" }},
		{"an alias that changes with its anchor", "a: &r x\nb: *r\n", "a: &r y\nb: *r\n",
			func(n *Node) { n.Get("a").Text, n.Get("b").Text = "y", "y" }},
		{"a merged key is overridden", "a: &r {x: 1, y: 2}\nb:\n  <<: *r\n", "a: &r {x: 1, y: 2}\nb:\n  <<: *r\n  y: 3\n",
			set(Text("3"), "b", "y")},
		{"a merged key is removed", "a: &r {x: 1, y: 2}\nb:\n  <<: *r\n", "a: &r {x: 1, y: 2}\nb:\n  x: 1\n",
			func(n *Node) { n.Get("b").Delete("y") }},
		{"a mark and Windows line ends", "\uFEFFa: 1\r\nb: 2\n", "\uFEFFa: 1\r\nb: 2\r\nc: 3\n", set(Text("3"), "c")},
		{"a Markdown fence", "```yaml\na: 1\n```\n", "```yaml\na: 2\n```\n", set(Text("2"), "a")},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := rewritten(t, c.before, c.change); got != c.after {
				t.Errorf("got\n%q, want\n%q", got, c.after)
			}
		})
	}
}

func TestTheEncodingStaysWhileItCan(t *testing.T) {
	wide := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	western := charmap.Windows1252.NewEncoder()
	name := func(text string) func(*Node) { return func(n *Node) { n.Set("b", Text(text)) } }
	for _, encode := range []func(string) (string, error){wide.String, western.String} {
		before, _ := encode("a: café\n")
		after, _ := encode("a: café\nb: Zoë\n")
		if got := rewritten(t, before, name("Zoë")); got != after {
			t.Errorf("got %q, want %q", got, after)
		}
	}
	if got := rewritten(t, "a: caf\xe9\n", name("Łódź")); got != "a: café\nb: Łódź\n" {
		t.Errorf("got %q", got)
	}
}

func TestWhatCannotBeEditedIsRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 20; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 8))
	}
	for _, text := range []string{"", "- a", "a: [", "a: 1\na: 2", "a: *b", "a: 1\n---\nb: 2", bomb,
		"a: " + strings.Repeat("[", 5000), "a: " + strings.Repeat("x", maxBytes)} {
		if _, err := Parse([]byte(text)); err == nil {
			t.Errorf("%.40q was taken", text)
		}
	}
}

var samples = []string{
	`# A path
---
name: "Purchase \"request\"" # quoted
description: >
  Two lines
  # of text.

roles: &roles
  requester: starter
  # the boss
  manager: {not: requester}
  nobody:

fields: {item: text, amount: {type: money, check: 'amount > 0'}, none: {}}
activities:
  request: &usual {by: requester, next: approve}

  approve:  # the main one
    <<: *usual
    instructions: |
      Read it.

      Then decide.
    edit: a, b
    outcomes:
      approve:
        first:
        - if: amount > 5000 # large
          to: countersign
        - {to: order}
        -
          - deep
          - er
  again: *usual
# the end
`,
	"{\n  \"name\": \"JSON\",\n  \"roles\": {\"a\": \"starter\", \"b\": {}},\n  \"list\": [1, 2.50, null, true]\n}\n",
	"a: [ # first\n    x, # second\n    k: v,\n    [y, z],\n  ]\nb: plain text\n  on two lines\nc: !!str 1\nd: ~\n",
}

var words = []string{"end", "a b", "x: y", "#1", "{item}", "it's", `say "no"`, "null", "- a", "one\ntwo", "a, b", "Łódź",
	"", "*", "a\\b", "tab\there", "a #b", "files/*.pdf", "5000", "x\n  y\n# z", "<<", "? a", "a ? b", "日本語"}

func randomValue(r *rand.Rand, depth int) *Node {
	kind := Kind(r.IntN(4))
	if depth == 0 || kind == Scalar {
		return Text(words[r.IntN(len(words))])
	}
	n := &Node{Kind: kind, Block: r.IntN(3) == 0}
	for i := r.IntN(4); i > 0 && kind != Null; i-- {
		n.Children = append(n.Children, randomValue(r, depth-1).Under(fmt.Sprint("k", i)))
	}
	return n
}

// randomChange changes something in a tree, and reports whether that may take comments away.
func randomChange(r *rand.Rand, root *Node) (deletes bool) {
	parent := root
	for next := parent; len(next.Children) > 0 && (next == root || r.IntN(4) > 0); {
		parent, next = next, next.Children[r.IntN(len(next.Children))]
	}
	i, fresh := r.IntN(len(parent.Children)), fmt.Sprint("new ", r.Uint32())
	switch child := parent.Children[i]; r.IntN(5) {
	case 0:
		*child = *child.With(randomValue(r, 2))
		return len(child.Children) > 0
	case 1:
		child.Key = fresh
	case 2:
		parent.Children = slices.Insert(parent.Children, i+r.IntN(2), randomValue(r, 2).Under(fresh))
	case 3:
		j := r.IntN(len(parent.Children))
		parent.Children[i], parent.Children[j] = parent.Children[j], child
	case 4:
		if deletes = parent != root || len(root.Children) > 1; deletes {
			parent.Children = slices.Delete(parent.Children, i, i+1)
		}
	}
	return deletes
}

func TestAnyChangeIsWrittenAndLosesNoComment(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := strings.ReplaceAll(samples[seed%3], "\n", []string{"\n", "\r\n"}[seed%2])
		for range 6 {
			f, err := Parse([]byte(text))
			if err != nil {
				t.Fatal(err)
			}
			tree := f.Tree()
			if same, err := f.Rewrite(tree); string(same) != text {
				t.Fatalf("seed %d: unchanged, it became (%v)\n%s\nfrom\n%s", seed, err, same, text)
			}
			deletes := randomChange(r, tree)
			data, err := f.Rewrite(tree) // which reads its result back
			if err != nil {
				t.Fatalf("seed %d: %v\n%s\nwanted %s", seed, err, text, inline(tree))
			}
			for _, comment := range f.commentsIn(0, len(f.text)) {
				if !deletes && !strings.Contains(string(data), comment) {
					t.Fatalf("seed %d: %q is lost from\n%s\nin\n%s", seed, comment, text, data)
				}
			}
			if text = string(data); seed%2 == 1 && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
				t.Fatalf("seed %d: the line ends are mixed in %q", seed, text)
			}
		}
	}
}

func TestSpreadGivesEachValueItsLine(t *testing.T) {
	f, _ := Parse([]byte("a: {b: [x, {c: \"one\\ntwo\"}], d: {}}\n"))
	text, places := Spread(f.Tree())
	lines := strings.Split(string(text), "\n")
	if got := fmt.Sprint(places[1:]); got != "[[a] [a b] [a b 0] [a b 1] [a b 1 c] [a d]]" || len(lines) != len(places) {
		t.Errorf("%s for\n%s", got, text)
	}
}

// FuzzRewrite holds that whatever is read is written back as it was, and that no change panics.
func FuzzRewrite(f *testing.F) {
	for i, text := range samples {
		f.Add([]byte(text), uint64(i))
	}
	f.Fuzz(func(t *testing.T, data []byte, seed uint64) {
		file, err := Parse(data)
		if err != nil || len(file.root.value.Children) == 0 {
			return
		}
		tree := file.Tree()
		if same, err := file.Rewrite(tree); err == nil && string(same) != string(data) {
			t.Fatalf("unchanged, %q became %q", data, same)
		}
		randomChange(rand.New(rand.NewPCG(seed, 0)), tree)
		_, _ = file.Rewrite(tree)
	})
}
