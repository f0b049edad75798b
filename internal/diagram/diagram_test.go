package diagram

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"example.org/lwe/internal/outline"
	"example.org/lwe/patterns"
)

func sketch(yaml string) *outline.Outline {
	return patterns.OutlineAt(fstest.MapFS{"path.yaml": {Data: []byte(yaml)}}, ".")
}

// long returns a path in which seven roles approve, return and reject in turn.
func long(activities int) *outline.Outline {
	var yaml strings.Builder
	yaml.WriteString("name: Long\nactivities:\n")
	for i := range activities {
		fmt.Fprintf(&yaml, "  step_%d: {by: role_%d, due: 2d, outcomes: {approve: step_%d, return: step_%d, reject: end}}\n",
			i, i*i%13%7, min(i+1, activities-1), i/10*10)
	}
	return sketch(yaml.String())
}

// texts returns what an SVG says, line by line, and fails if it is not well formed.
func texts(t *testing.T, p *Picture) (lines []string) {
	t.Helper()
	var written bytes.Buffer
	if err := p.WriteSVG(&written, false); err != nil {
		t.Fatal(err)
	}
	for decoder := xml.NewDecoder(&written); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return lines
		} else if err != nil {
			t.Fatal(err)
		}
		if start, is := token.(xml.StartElement); is && start.Name.Local == "text" {
			var text string
			if err := decoder.DecodeElement(&text, &start); err != nil {
				t.Fatal(err)
			}
			lines = append(lines, text)
		} else if is && !slices.Contains(strings.Fields("svg title g rect polyline polygon"), start.Name.Local) {
			t.Fatalf("the SVG has a <%s>", start.Name.Local)
		}
	}
}

// checkTextsFit expects every text inside the panel of its group.
func checkTextsFit(t *testing.T, p *Picture) {
	t.Helper()
	for _, g := range slices.Concat(p.body, p.headers) {
		for _, s := range g.shapes {
			if c, isText := s.(caption); isText {
				in, text := g.shapes[0].bounds().Grown(0.5), c.bounds().Grown(-c.size/2)
				if text.X < in.X || text.Y < in.Y || text.X+text.W > in.X+in.W || text.Y+text.H > in.Y+in.H {
					t.Errorf("%q at %v sticks out of %v", c.text, text, in)
				}
			}
		}
	}
}

func TestEveryExampleAndALongPathAreDrawnWhole(t *testing.T) {
	files, _ := filepath.Glob("../../examples/*/path.yaml")
	if len(files) == 0 {
		t.Fatal("there are no examples")
	}
	outlines := []*outline.Outline{long(100)}
	for _, file := range files {
		outlines = append(outlines, patterns.OutlineAt(os.DirFS("../../examples"), filepath.Base(filepath.Dir(file))))
	}
	for _, o := range outlines {
		for _, options := range []Options{{}, {Down: true}, {Down: true, NoLanes: true}} {
			p := Draw(o, options)
			checkTextsFit(t, p)
			said := strings.ReplaceAll(strings.Join(texts(t, p), ""), " ", "")
			wanted := slices.Clone(o.Lanes)
			for _, n := range o.Nodes {
				wanted = append(wanted, n.Text)
			}
			for _, e := range o.Edges {
				if e.Cause == outline.Outcome || e.Cause == outline.Guard {
					wanted = append(wanted, strings.ReplaceAll(e.Text, "==", "="))
				}
			}
			for _, text := range wanted {
				if !strings.Contains(said, strings.ReplaceAll(text, " ", "")) {
					t.Errorf("%s, drawn with %+v, lacks %q", o.Title, options, text)
				}
			}
		}
	}
}

func TestPeoplesTextStaysTextAndFits(t *testing.T) {
	p := Draw(sketch(`
name: "</title><script>alert(1)</script>"
activities:
  a: {by: "审批人", title: "<b> & \"100%s\"\x01", next: b}
  b: {by: "محاسب", title: "`+strings.Repeat("Unbreakable", 40)+`", next: c}
  c: {by: clerk, title: "日本語のとても長いタイトルを書きます", next: end}
`), Options{})
	checkTextsFit(t, p)
	lines := texts(t, p)
	for _, want := range []string{"</title><script>alert(1)</script>", `<b> & "100%s"`, "审批人", "محاسب"} {
		if !slices.Contains(lines, want) {
			t.Errorf("%q is not among %q", want, lines)
		}
	}
	if !slices.ContainsFunc(lines, func(l string) bool { return strings.HasSuffix(l, "…") }) {
		t.Errorf("nothing says that a title was cut short: %q", lines)
	}
}

func TestAConditionComparesAsASpreadsheetDoes(t *testing.T) {
	path := sketch(`activities: {a: {by: x, next: {first: [{if: 'n == 1 or s ~= "a==b"', to: end}, {to: a}]}}}`)
	if said := strings.Join(texts(t, Draw(path, Options{})), " "); !strings.Contains(said, `If n = 1 or s <> "a==b"`) {
		t.Error(said)
	}
}

func TestACharacterThatNoFontHasIsReported(t *testing.T) {
	if got := Draw(sketch("activities: {a: {title: \"Ελένη Жанна \U0010FFF0\"}}"), Options{}).Missing(); got != "\U0010FFF0" {
		t.Errorf("missing: %q", got)
	}
}

func TestItsOwnWordsAreTranslatedAndThePathsAreNot(t *testing.T) {
	german := strings.NewReplacer("Due in %s", "Fällig in %s", "%s days", "%s Tagen", "Review", "Prüfung")
	lines := texts(t, Draw(sketch("activities: {review: {due: 3d, next: end}}"), Options{Translate: german.Replace}))
	if !slices.Contains(lines, "Fällig in 3 Tagen") || !slices.Contains(lines, "Review") {
		t.Errorf("it says %q", lines)
	}
}

func count(img image.Image, area image.Rectangle, colour ink, dark bool) (pixels int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if img.At(x, y) == colour.in(dark) {
				pixels++
			}
		}
	}
	return pixels
}

func TestStatesAndMarksHaveTheirColours(t *testing.T) {
	o := sketch("activities: {one: {by: a, next: two}, two: {by: a, next: three}, three: {by: a, next: end}}")
	o.Thread, o.Nodes[1].State, o.Nodes[2].State = true, outline.Done, outline.Late
	p := Draw(o, Options{})
	for _, dark := range []bool{false, true} {
		img := image.NewRGBA(image.Rect(0, 0, int(2*p.Size.W), int(2*p.Size.H)))
		p.Paint(img, View{Scale: 2, Dark: dark, Marks: map[string]Mark{"three": Warning}})
		for i, box := range p.Boxes {
			area := (&painter{View: View{Scale: 2}}).pixels(box.Rect)
			for j, colour := range []ink{green, red, amber} {
				if got := count(img, area, colour, dark); got > 0 != (i == j) {
					t.Errorf("dark=%v: %s has %d pixels of %06x", dark, box.Activity, got, colour.light)
				}
			}
			if count(img, area, black, dark) == 0 {
				t.Errorf("dark=%v: %s has no title", dark, box.Activity)
			}
		}
	}
}

func TestAPNGHasTwoPixelsToTheUnitOrIsRefused(t *testing.T) {
	p := Draw(sketch("name: Note\nactivities: {write: {by: author, next: end}}"), Options{})
	var written bytes.Buffer
	if err := p.WritePNG(&written, false); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&written)
	if err != nil || img.Bounds().Dx() != 2*int(p.Size.W+32) || count(img, img.Bounds(), wash(blue), false) < boxWidth*40 {
		t.Errorf("the PNG of %v has no box, or is of the wrong size (%v)", p.Size, err)
	}
	if err := Draw(long(250), Options{}).WritePNG(io.Discard, false); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a path of 250 activities in a row: %v", err)
	}
}

func FuzzAnyPathIsDrawn(f *testing.F) {
	f.Add("activities: {a: {by: x, next: {all: [a, {first: []}, {await: {1d: {all: []}}}, {cancel: [b]}]}, else: a}, b: 3}")
	f.Add("recovery: {x: [{after: y, to: retry}]}")
	f.Add("activities: {'': {title: ' \u200f\u0301', rules: [{when: done, do: {signal: }}, {when: due, do: {fail: }}]}}")
	f.Fuzz(func(t *testing.T, yaml string) {
		if o := sketch(yaml); o != nil {
			p := Draw(o, Options{Down: len(yaml)%2 == 0})
			texts(t, p)
			p.Paint(image.NewRGBA(image.Rect(0, 0, 300, 200)), View{Scale: 0.7})
		}
	})
}

func BenchmarkDraw(b *testing.B) {
	for _, activities := range []int{100, 1000} {
		o := long(activities)
		b.Run(fmt.Sprint(activities), func(b *testing.B) {
			for b.Loop() {
				Draw(o, Options{Down: true})
			}
		})
	}
}

func BenchmarkPaintAWindow(b *testing.B) {
	p, window := Draw(long(100), Options{Down: true}), image.NewRGBA(image.Rect(0, 0, 1024, 640))
	for b.Loop() {
		p.Paint(window, View{Origin: xy(0, 3000), Scale: 0.72})
	}
}
