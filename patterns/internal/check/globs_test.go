package check

import "testing"

func TestPatternsOverlapOnlyWhereALikelyFileMatchesBoth(t *testing.T) {
	for _, c := range [][3]string{
		{"files", "files", "files/x"},
		{"files", "files/*.md", "files/x.md"},
		{"files/Report.PDF", "files/report.*", "files/report.pdf"},
		{"files/a.*", "files/*.md", "files/a.md"},
		{"files/scans", "files/**/*.png", "files/scans/x.png"},
		{"files/scans/", "files/scans/[ab]?.png", "files/scans/ax.png"},
		{"files/a.*", "files/b.*", ""},
		{"files/*.md", "files/*.csv", ""},
		{"files/**/*.md", "files/**/*.csv", ""},
		{"files/**/*.md", "files/sums.csv", ""},
		{"files/left/*", "files/right/*", ""},
		{"files/*.md", "files/notes/*", ""},
	} {
		if one, other := sharedFile(c[0], c[1]), sharedFile(c[1], c[0]); one != c[2] || other != c[2] {
			t.Errorf("%s and %s: got %q and %q, want %q", c[0], c[1], one, other, c[2])
		}
	}
}
