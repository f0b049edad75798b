package docpkg

import (
	"strings"
	"testing"
)

func TestFileNames(t *testing.T) {
	for _, name := range []string{
		"offer.pdf", "2024/Maßnahmen März.xlsx", ".gitignore", "console.txt", "COM10", "見積書.docx", "~$draft.docx",
		"نامه\u200cها.txt", "a..b", "quarterly~2.xlsx",
	} {
		if err := CheckFileName(name); err != nil {
			t.Error(err)
		}
	}
	for name, want := range map[string]string{
		"": "file", "..": "file", "../../x": "x", "/etc/x": "etc/x", "a//b/./c/": "a/b/c", "..\u200c/x": "x",
		`..\x`: ".._x", "C:x": "C_x", "a?b*.txt": "a_b_.txt", "a\nb": "a_b", "x\u202efdp.exe": "x_fdp.exe",
		"CON": "CON_", "a/nul.tar.gz": "a/nul_.tar.gz", "com¹ .txt": "com¹_ .txt", "aux.": "aux_", "notes. ": "notes",
		"PROGRA~1/x": "PROGRA_1/x", "a\xffb": "a_b", "cafe\u0301": "café",
		strings.Repeat("é", 200) + ".pdf":                     strings.Repeat("é", 125) + ".pdf",
		strings.Repeat("a/", 30) + "b":                        strings.Repeat("a/", 15) + "b",
		strings.Repeat(strings.Repeat("a", 200)+"/", 3) + "b": strings.Repeat(strings.Repeat("a", 200)+"/", 2) + "b",
	} {
		wantSaid(t, CheckFileName(name), "rename it")
		if got := CleanFileName(name); got != want {
			t.Errorf("%q is cleaned to %q, want %q", name, got, want)
		}
	}
}

func TestNamesThatCannotShareAFolder(t *testing.T) {
	if err := CheckFileNames([]string{"a/b", "a/c", "ab", "b/a"}); err != nil {
		t.Error(err)
	}
	for names, words := range map[string]string{
		"Offer.pdf offer.PDF": "same name", "É é": "same name", "ı I": "same name", "a\u200db ab": "same name",
		"Docs/a docs/b": "same name", "a a/b": "both a file and a folder", "a/b/c A/B": "both a file and a folder",
		"a a": "two files", "a ../b": "outside",
	} {
		wantSaid(t, CheckFileNames(strings.Fields(names)), words)
	}
}

func TestRiskyFileNames(t *testing.T) {
	for name, want := range map[string]bool{
		"a/Setup.EXE": true, "x.js.gz": true, "x.bat.": true, "x.json": false, "exe": false, "x.exe/notes": false,
	} {
		if RiskyFileName(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
