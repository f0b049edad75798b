// Package staff reads a staff list, keeps it in the home, and chooses people from it for roles.
package staff

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.org/lwe/internal/home"
)

// List is a staff list. Columns holds the headings of all but the names and addresses, as they were written.
type List struct {
	Columns  []string  `json:"columns"`
	People   []Person  `json:"people"`
	Imported time.Time `json:"imported,omitzero"`
}

// Person is one of the staff. Cells holds what is under each of the list's columns.
type Person struct {
	Address string   `json:"address"`
	Name    string   `json:"name,omitempty"`
	Cells   []string `json:"cells"`
}

const listSetting = "staff"

// Load returns the home's list, which is empty if there is none.
func Load(tx *home.Tx) List {
	var list List
	if saved := tx.Setting(listSetting); saved != "" {
		tx.Fail(json.Unmarshal([]byte(saved), &list))
	}
	return list
}

// Save replaces the home's list.
func Save(tx *home.Tx, list List) {
	data, err := json.Marshal(list)
	tx.Fail(err)
	tx.SetLocal(listSetting, string(data))
}

// fold returns text without what people do not mean to tell apart: case, spacing, and the encoding of accents.
func fold(text string) string { return strings.ToLower(tidy(text)) }

// colourCode is what comes along with text that is copied from a terminal.
var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

func tidy(text string) string {
	return strings.Join(strings.FieldsFunc(norm.NFC.String(colourCode.ReplaceAllString(text, "")), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\u200b' || r == '\ufeff'
	}), " ")
}

// heading returns the same word for the spellings of one column's heading.
func heading(text string) string {
	word := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, fold(text))
	for meant, spellings := range map[string]string{
		"email": "emails mail emailaddress mailaddress workemail businessemail primaryemail emailid emailadresse " +
			"courriel correo userprincipalname",
		"name":      "fullname displayname employeename employee person staffmember nom nombre",
		"firstname": "givenname forename vorname prénom",
		"lastname":  "surname familyname nachname",
		"manager": "managers linemanager reportsto manageremail managersemail managername managersname " +
			"manageremailaddress",
		"skill": "skills skillset",
	} {
		if slices.Contains(strings.Fields(spellings), word) {
			return meant
		}
	}
	return word
}

// column returns the place of the column that a path names, in the singular or the plural, or -1.
func (l List) column(name string) int {
	wanted := heading(name)
	if i := slices.IndexFunc(l.Columns, func(c string) bool { return heading(c) == wanted }); i >= 0 {
		return i
	}
	return slices.IndexFunc(l.Columns, func(c string) bool {
		return strings.TrimSuffix(heading(c), "s") == strings.TrimSuffix(wanted, "s")
	})
}

// values splits a cell at any of the separators.
func values(cell, separators string) []string {
	var found []string
	for _, value := range strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if value = tidy(value); value != "" {
			found = append(found, value)
		}
	}
	return found
}

const (
	// betweenPeople leaves out the comma, as in "Okafor, Ann".
	betweenPeople = ";|\n"
	betweenValues = betweenPeople + ","
)

// has reports whether a cell holds each of the wanted values, of which a list field gives several.
func has(cell, wanted string) bool {
	held, needed := values(strings.ToLower(cell), betweenValues), values(strings.ToLower(wanted), betweenValues)
	return len(needed) > 0 && !slices.ContainsFunc(needed, func(value string) bool { return !slices.Contains(held, value) })
}
