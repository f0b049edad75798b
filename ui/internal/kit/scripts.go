package kit

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/segmenter"
	"golang.org/x/text/unicode/bidi"
)

// The marks that give a direction to what is beside them. They take no room.
const leftToRight, rightToLeft = "\u200e", "\u200f"

// western reports whether a character is of a script that goes from left to right, with spaces between its words.
func western(r rune) bool { return r < 0x0590 || r >= 0x1e00 && r < 0x2e00 }

func foreign(r rune) bool { return !western(r) }

func classOf(r rune) bidi.Class {
	properties, _ := bidi.LookupRune(r)
	return properties.Class()
}

func backward(r rune) bool { return classOf(r) == bidi.R || classOf(r) == bidi.AL }
func forward(r rune) bool  { return classOf(r) == bidi.L }

// readsBackward reports whether the first letter of a text is of a script such as Arabic or Hebrew.
func readsBackward(text string) bool {
	for _, r := range text {
		if backward(r) || forward(r) {
			return backward(r)
		}
	}
	return false
}

// drawable returns a line as Fyne must be given it. Fyne shapes each run of one script and direction well, but lays
// the runs out from left to right as they come, and takes the baseline from the font of the first.
func drawable(line string, fromRight bool) string {
	if !strings.ContainsFunc(line, foreign) {
		return line
	}
	pieces := []string{line}
	if strings.ContainsFunc(line, backward) {
		pieces = reordered(line, fromRight)
	}
	return leftToRight + strings.Join(slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" }), leftToRight)
}

// reordered cuts a line into pieces, and returns them from left to right (Unicode Standard Annex 9, rule L2).
func reordered(line string, fromRight bool) []string {
	mark := leftToRight
	if fromRight {
		mark = rightToLeft
	}
	var paragraph bidi.Paragraph
	if _, err := paragraph.SetString(mark + paired(line)); err != nil {
		return []string{line}
	}
	runs, err := paragraph.Order()
	if err != nil {
		return []string{line}
	}
	// turning gathers the pieces of a stretch that reads from the right.
	var pieces, turning []string
	turn := func() {
		slices.Reverse(turning)
		pieces, turning = append(pieces, turning...), nil
	}
	for i := range runs.NumRuns() {
		run := runs.Run(i)
		switch text := unmarked.Replace(run.String()); {
		case run.Direction() == bidi.RightToLeft:
			turning = append(turning, words(text)...)
		case fromRight:
			turning = append(turning, text)
		default:
			// A number that follows such a stretch belongs to it.
			rest := text
			if len(turning) > 0 {
				rest = afterNumber(text)
				turning = append(turning, strings.TrimSuffix(text, rest))
			}
			if rest != "" {
				turn()
				pieces = append(pieces, rest)
			}
		}
	}
	turn()
	return pieces
}

var (
	unmarked  = strings.NewReplacer(leftToRight, "", rightToLeft, "")
	bracketed = regexp.MustCompile(`\pL\PL*?(\([^()]*\)|\[[^][]*\])`)
)

// paired gives a closing bracket the direction of what it encloses, if the word before has that too. Package bidi
// leaves this rule, N0, undone.
func paired(line string) string {
	return bracketed.ReplaceAllStringFunc(line, func(found string) string {
		inside, last := found[strings.IndexAny(found, "(["):], len(found)-1
		switch {
		case readsBackward(found) && readsBackward(inside):
			return found[:last] + rightToLeft + found[last:] + rightToLeft
		case !readsBackward(found) && !readsBackward(inside):
			return found[:last] + leftToRight + found[last:] + leftToRight
		}
		return found
	})
}

// afterNumber returns what follows the number, if any, with which a text begins.
func afterNumber(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool { return forward(r) || unicode.IsSpace(r) })
	if end < 0 {
		end = len(text)
	}
	number := strings.TrimRightFunc(text[:end], func(r rune) bool { return !unicode.IsDigit(r) && classOf(r) != bidi.ET })
	return text[len(number):]
}

// words cuts a run that reads from the right into its words, which Fyne turns, and what is between them, turned here.
func words(run string) (pieces []string) {
	inWord := func(r rune) bool { return backward(r) || classOf(r) == bidi.NSM || classOf(r) == bidi.BN }
	for run != "" {
		between := run[:len(run)-len(strings.TrimLeftFunc(run, func(r rune) bool { return !inWord(r) }))]
		rest := strings.TrimLeftFunc(run[len(between):], inWord)
		pieces, run = append(pieces, bidi.ReverseString(between), run[len(between):len(run)-len(rest)]), rest
	}
	return pieces
}

// lastBreak returns where to end a line that has room for n of the characters: where Unicode allows a line to end,
// or else between two whole letters.
func lastBreak(runes []rune, n int) int {
	var text segmenter.Segmenter
	text.Init(runes[:min(len(runes), n+8)])
	end := 0
	for lines := text.LineIterator(); lines.Next(); {
		line := lines.Line()
		if line.Offset+len([]rune(strings.TrimRight(string(line.Text), " "))) <= n {
			end = line.Offset + len(line.Text)
		}
	}
	if end == 0 {
		end = wholeLetters(runes, n)
	}
	return max(end, 1)
}

// wholeLetters returns the most characters, up to n, that leave no letter without its marks, nor in Thai without
// the vowels that are written beside it.
func wholeLetters(runes []rune, n int) int {
	for n > 0 && n < len(runes) && (unicode.IsMark(runes[n]) || strings.ContainsRune("ะาำ", runes[n]) || strings.ContainsRune("เแโใไ", runes[n-1])) {
		n--
	}
	return n
}
