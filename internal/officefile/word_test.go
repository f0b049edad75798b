package officefile

import (
	"fmt"
	"strings"
	"testing"

	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/wordfile"
	"example.org/lwe/internal/workbook"
)

const (
	report = "report.docx"
	body   = "word/document.xml"
)

func reads(t *testing.T, data []byte, want string) {
	t.Helper()
	paragraphs, err := wordfile.Paragraphs(data)
	check(t, err)
	if got := strings.Join(paragraphs, "|"); !strings.Contains(got, want) {
		t.Errorf("it reads\n%s\nwant in it\n%s", got, want)
	}
}

func TestParagraphsComeWithWhatTheyNeed(t *testing.T) {
	data, _ := merged(t, report, saved(t, report, "bob", "cy", "resaved"), nil)
	reads(t, data, "Annual report|Sales soared in spring.|Costs fell in autumn.|First aim, restated|Second aim||Risks|The outlook is fair.|Far north|eleven|South|twenty")
	contains(t, data, "document.xml.rels", "https://example.org/spring", "media/image", "comments.xml", "footer")
	contains(t, data, "comments.xml", "Check this.")
	contains(t, data, "footer", "Draft")
	contains(t, data, "styles.xml", `w:styleId="Heading2"`)
	contains(t, data, "media/", "PNG")
	notes := unzip(t, data)["word/footnotes.xml"]
	if at := strings.Index(notes, "By a tenth."); at < 0 || at > strings.Index(notes, "Weather permitting.") || strings.Count(notes, "Weather") != 1 {
		t.Errorf("the footnotes are %s", notes)
	}
	if text := unzip(t, data)[body]; strings.Count(text, `<w:numId w:val="2"/>`) != 3 {
		t.Errorf("the list has come apart: %s", text)
	}
}

func TestOneParagraphChangedTwiceIsAClash(t *testing.T) {
	versions := saved(t, report, "bob", "dan")
	data, clashes := merged(t, report, versions, nil, "Paragraph 2")
	if got := fmt.Sprint(clashes[0]); got != "{Paragraph 2 Paragraph 2 Sales rose in spring. [{[bob] Sales soared in spring. [By a tenth.]} {[dan] Sales stalled in spring.}] true}" {
		t.Error(got)
	}
	reads(t, data, "<<LWE clash: the version from bob>>|Sales soared in spring.|<<LWE clash: the version from dan>>|Sales stalled in spring.|<<LWE")
	if !HasMarkers(report, data) {
		t.Error("it has no marker")
	}
	data, _ = merged(t, report, versions, merge.Choices{"Paragraph 2": "dan"})
	reads(t, data, "Annual report|Sales stalled in spring.|Costs fell in autumn.|First aim, restated")
	if HasMarkers(report, data) {
		t.Error("a marker is left")
	}
}

// Word cuts runs wherever someone has typed or its spelling checker has been.
func TestRunsThatWereOnlyCutAnewAreNoChange(t *testing.T) {
	recut := patched(t, sample(t, report), body, "Sales rose in", `Sal</w:t></w:r><w:proofErr w:type="spellStart"/><w:r w:rsidR="00A1"><w:t>es rose in`)
	data, _ := merged(t, report, append(saved(t, report, "dan"), version("cy", recut)), nil)
	reads(t, data, "Sales stalled in spring.")
}

func TestWhatAnotherProgramSpellsOutIsNoChange(t *testing.T) {
	other := patched(t, sample(t, report), "docProps/app.xml", "LibreOffice", "Another")
	other = patched(t, other, body, "<w:rPr></w:rPr><w:t>Sales", `<w:rPr><w:rFonts w:ascii="Serif"/><w:b w:val="false"/><w:sz w:val="24"/></w:rPr><w:t>Sales`)
	merged(t, report, append(saved(t, report, "dan"), version("cy", other)), nil)
	larger := patched(t, other, body, `<w:b w:val="false"/><w:sz w:val="24"/>`, `<w:sz w:val="40"/>`)
	merged(t, report, append(saved(t, report, "dan"), version("cy", larger)), nil, "Paragraph 2")
}

func TestOneCellChangedTwiceIsAClashInThatCell(t *testing.T) {
	other := patched(t, sample(t, report), body, ">ten<", ">twelve<")
	merged(t, report, []workbook.Version{saved(t, report, "bob")[0], version("cy", other)}, nil, "Table 1, row 1, cell 2, paragraph 1")
}

func FuzzWord(f *testing.F) {
	base, cy := sample(f, report), sample(f, "report-cy.docx")
	parts := unzip(f, cy)
	names := []string{body, "word/footnotes.xml", "word/numbering.xml", "word/styles.xml", "word/_rels/document.xml.rels"}
	for i, name := range names {
		f.Add(uint8(i), parts[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		name := names[int(which)%len(names)]
		changed := patched(t, cy, name, parts[name], text)
		for _, pair := range [][2][]byte{{base, changed}, {changed, base}} {
			if data, _, err := Merge(report, pair[0], append(saved(t, report, "bob"), version("x", pair[1])), nil, nil); err == nil {
				_, err = wordfile.Paragraphs(data)
				check(t, err)
			}
		}
	})
}
