package kit

import (
	"strings"
	"testing"
)

func TestMixedLinesAreLaidOutInReadingOrder(t *testing.T) {
	// A bar marks where Fyne is made to begin a run. It turns the letters within each word.
	for line, want := range map[string]string{
		"Café – 5 €":             "Café – 5 €",
		"山田 太郎":                  "|山田 太郎",
		"אב גד!":                 "|!|גד| |אב",
		"From אב (גד), today":    "|From |(|גד|) |אב|, today",
		"אב 12 גד Acme Ltd":      "|Acme Ltd| |גד| |12| |אב",
		"Offer אב 1,200 for you": "|Offer |1,200| |אב| for you",
	} {
		got := strings.ReplaceAll(drawable(line, readsBackward(line)), leftToRight, "|")
		if got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}

func TestLinesEndWhereTheirScriptAllows(t *testing.T) {
	for text, want := range map[string]string{"A 見積書を確認。次へ": "A 見積書を確", "किताब किताब": "किताब ", "น้ำน้ำน้ำน้ำ": "น้ำน้ำ"} {
		if runes := []rune(text); string(runes[:lastBreak(runes, 7+strings.Count(text, "A"))]) != want {
			t.Errorf("%q breaks after %q, want %q", text, string(runes[:lastBreak(runes, 7)]), want)
		}
	}
}

func FuzzDrawable(f *testing.F) {
	f.Add("אב (12) x\u2029گ")
	f.Fuzz(func(t *testing.T, line string) {
		line = printable(line)
		letters := func(text string) int { return len(unmarked.Replace(text)) }
		if got := drawable(line, readsBackward(line)); letters(got) != letters(line) {
			t.Errorf("%q became %q", line, got)
		}
	})
}
