package search

import (
	"bytes"
	"database/sql"
	"os"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
)

// finds asks SQLite itself, and checks that Score agrees with it.
func finds(t *testing.T, text, typed string) bool {
	t.Helper()
	q, err := Parse(typed)
	if err != nil {
		return false
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var found bool
	_, err = db.Exec("CREATE VIRTUAL TABLE w USING fts5 (t, tokenize = 'ascii'); INSERT INTO w VALUES (?)", Fold(text))
	if err == nil {
		err = db.QueryRow("SELECT count(*) FROM w WHERE w MATCH ?", q.Match()).Scan(&found)
	}
	if err != nil || found != (len(q) > 0 && q.Score(Fold(text)) == len(q)) {
		t.Fatalf("%q in %q: found %v, score %d, error %v", q.Match(), text, found, q.Score(Fold(text)), err)
	}
	return found
}

func TestCaseAccentsAndScriptMakeNoDifference(t *testing.T) {
	for _, pair := range [][2]string{
		{"Crème BRÛLÉE", "brulee creme"}, {"Cre\u0300me", "crème"}, {"Straße", "STRASSE"}, {"Łódź, Tromsø", "lodz tromso"},
		{"İstanbul ışık", "istanbul ISIK"}, {"ΟΔΟΣ Αθηνάς", "οδός αθηνασ"}, {"Ёлка", "елк"}, {"Nguyễn Đức", "nguyen duc"},
		{"مُحَمَّد أحمد", "محمد احمد"}, {"שָׁלוֹם", "שלום"}, {"東京都に行く", "京都"}, {"ｶﾞｲﾄﾞブック", "ガイド"}, {"서울에서", "서울"},
		{"ใบเสนอราคา", "ราคา"}, {"हिन्दी किताब", "किताब"}, {"ｏｆﬁｃｅ", "office"}, {"Rech\u00adnung", "rechnung"}, {"Acme™", "acme"},
		{"bob.lee@example.org", "lee@example"}, {"ND-00042", "nd-00042"}, {"this AND that", "and"}, {"plan B", "b"},
	} {
		if !finds(t, pair[0], pair[1]) {
			t.Errorf("%q does not find %q", pair[1], pair[0])
		}
	}
	for _, pair := range [][2]string{{"कुल", "कल"}, {"かき", "がき"}, {"banana", "b"}, {"banana", "nana"}, {"a cat", "cat OR dog"}, {"a", "*"}} {
		if finds(t, pair[0], pair[1]) {
			t.Errorf("%q finds %q", pair[1], pair[0])
		}
	}
}

func TestAmountsAndDatesAreFoundAsPeopleWriteThem(t *testing.T) {
	const fields = "Lens 1250.5 9800 2027-03-31 42 and a note of 7,300.00"
	for _, typed := range []string{"1250.50", "1,250.50", "1.250,50 €", "$9,800", "9.800", "9800.00 lens", "31.03.2027", "3/31/2027", "7,300.00"} {
		if !finds(t, fields, typed) {
			t.Errorf("%q finds nothing", typed)
		}
	}
	for _, typed := range []string{"1250.60", "98.00", "30.03.2027", "0042", "INV-42", "1250.50 lamp"} {
		if finds(t, fields, typed) {
			t.Errorf("%q is found", typed)
		}
	}
}

func TestAWorkbookIsSearchedAndADamagedOneIsNot(t *testing.T) {
	data, err := os.ReadFile("../../examples/budget/files/budget.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	if text, err := FileText("Budget.XLSX", bytes.NewReader(data)); err != nil || !strings.Contains(text, "\nTotal") {
		t.Errorf("got %q, %v", text, err)
	}
	if text, err := FileText("budget.xlsx", bytes.NewReader(data[:100])); err != nil || text != "" {
		t.Errorf("got %q, %v", text, err)
	}
}

func FuzzATextFindsItself(f *testing.F) {
	for _, seed := range []string{`a" OR "b`, "NEAR(a b) ^c -d {e}: f*", "é\u0301 東京\x00\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if q, _ := Parse(text); finds(t, text, text) != (len(q) > 0) {
			t.Errorf("%q is %q, and is sought as %v", text, Fold(text), q)
		}
	})
}
