package translation

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/lang"
)

func saved(t *testing.T, name, text string) string {
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestATranslationIsAddedFoundAndUsed(t *testing.T) {
	shelf := Shelf(filepath.Join(t.TempDir(), "translations"))
	tag, added, err := shelf.Add(saved(t, "DE.json", "\ufeff"+`{"To do": "Aufgaben", "Settings": "",
		"%s, changed by %s": "%[2]s hat %[1]s geändert", "Due %s": "Fällig", "Saved %s": "100% %s", "Hello {{.Name}}": "Hallo {{.Name}}"}`))
	if err != nil || tag != "de" || !slices.Equal(added.Unfit, []string{"Due %s", "Saved %s"}) {
		t.Fatalf("got %q, %+v, %v", tag, added, err)
	}
	for locale, want := range map[string]string{"de-AT": "de", "fr": "en", "en-GB": "en", "": "en"} {
		if got := shelf.Closest(locale); got != want {
			t.Errorf("%q gets %q, want %q", locale, got, want)
		}
	}
	german, err := shelf.Load("de")
	Use(german)
	t.Cleanup(func() { Use(nil) })
	got := []string{lang.L("To do"), lang.L("Settings"), lang.L("Due %s"), fmt.Sprintf(lang.L("%s, changed by %s"), "Preis", "Ann"),
		lang.L("Hello {{.Name}}", map[string]string{"Name": "<Ann>"}), Name("de")}
	if want := "Aufgaben|Settings|Due %s|Ann hat Preis geändert|Hallo <Ann>|Deutsch (de)"; err != nil || strings.Join(got, "|") != want {
		t.Errorf("got %q, %v", got, err)
	}
	for _, unknown := range []string{"fr", "../x", "klingon"} {
		if _, err := shelf.Load(unknown); err == nil {
			t.Errorf("%s was loaded", unknown)
		}
	}
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	shelf := Shelf(t.TempDir())
	for file, want := range map[string]string{
		saved(t, "German words.json", `{"To do": "Aufgaben"}`):           "not named for its language",
		saved(t, "de.json", "{\n\"To do\": \"Aufgaben\"\n\"a\": \"b\"}"): "line 3",
		saved(t, "de.json", "{\n\"To do\": 1}"):                          "line 2",
		saved(t, "de.json", string(Catalogue())):                         "translates none",
		saved(t, "de.json", strings.Repeat(" ", mostBytes+1)):            "4 MB",
	} {
		if _, _, err := shelf.Add(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got := shelf.Languages(); slices.Contains(got, "de") {
		t.Errorf("got %v", got)
	}
}

func TestWhatIsBuiltInKeepsEveryPlaceholder(t *testing.T) {
	if catalogue()["To do"] == "" {
		t.Error("the catalogue cannot be read")
	}
	for english := range catalogue() {
		if !fits(english, disguised(english)) {
			t.Errorf("%q becomes %q", english, disguised(english))
		}
	}
	shelf := Shelf(t.TempDir())
	for _, tag := range shelf.Languages()[1:] {
		if got, err := shelf.Load(tag); err != nil || len(got.Unfit) > 0 {
			t.Errorf("%s: %+v, %v", tag, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"%s of %d": "%[2]d / %[1]s"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, err := Parse(data); err == nil && got.strings["%s of %d"] != "" {
			if text := fmt.Sprintf(got.strings["%s of %d"], "a", 1); strings.Contains(text, "%!") {
				t.Errorf("got %q", text)
			}
		}
	})
}
