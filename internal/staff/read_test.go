package staff

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.org/lwe/patterns"
)

const plainList = "Name,Email,Skills,Manager\nZoë Okafor,zoe@example.org,\"Go, Law\",Bob Lee\nBob Lee,bob@example.org,law,\n"

func savedLists() map[string]string {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		"Name\tEmail\tSkills\tManager\r\nZoë Okafor\tzoe@example.org\tGo, Law\tBob Lee\r\nBob Lee\tbob@example.org\tlaw\t\r\n")
	return map[string]string{
		"plain":   plainList,
		"padded":  strings.Replace(plainList, "\nBob Lee", "\n\x1b[32mBob Lee\x1b[0m\x00", 1),
		"UTF-16":  wide,
		"Windows": strings.NewReplacer("ë", "\xeb", "\n", "\r\n").Replace(plainList),
		"titled":  "\ufeffsep=;\nStaff, 2026;;;\n;;;\n FULL NAME ;E-Mail Address;Skill;Reports to\n\nZoë Okafor;ZOE@example.org;Go, Law;Lee, Bob\nBob Lee;bob@example.org;law\n",
		"dressed": "Who,Skills,Manager\rZoë Okafor <zoe@example.org>,\"Go\rLaw\",Bob <bob@example.org>\rbob@example.org,law\r",
		"long":    "First name,Surname,Mail,Skill,Line manager\nZoë,Okafor,zoe@example.org,Go,bob lee\nZoë,Okafor,zoe@example.org,Law,bob lee\nBob,Lee,bob@example.org,law,\n",
	}
}

func TestAListIsReadAsPeopleSaveIt(t *testing.T) {
	for name, saved := range savedLists() {
		list, skipped, err := Read(strings.NewReader(saved))
		if err != nil || len(skipped) > 0 {
			t.Errorf("%s: %v %v", name, err, skipped)
			continue
		}
		skilled, _ := list.Find(patterns.StaffSearch{With: []patterns.Trait{{Column: "skills", Value: "law, GO"}}})
		boss, _ := list.Find(patterns.StaffSearch{Of: []string{"zoe@example.org"}, As: "manager"})
		if got := fmt.Sprintln(len(list.People), list.People[0].Name, skilled, boss); got != "2 Zoë Okafor [zoe@example.org] [bob@example.org]\n" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestADoubtfulListIsRefusedWithItsCause(t *testing.T) {
	for saved, want := range map[string]string{
		"":                                       "no row of headings",
		"Ann,ann@example.org\n":                  "no row of headings",
		"PK\x03\x04":                             "workbook",
		"Name,Email\nAnn,\n":                     "nobody with a mail address",
		"Email,Skills\nann@example.org,Go,Law\n": "line 2 has more cells",
		"Name,Email,Skills\nAnn,ann@example.org,\"Go\nBob,bob@example.org,Law": "line 2 has a quotation mark",
	} {
		if _, _, err := Read(strings.NewReader(saved)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", saved, err, want)
		}
	}
}

func TestAManagersNameMustMeanOnePerson(t *testing.T) {
	list, _, _ := Read(strings.NewReader(plainList + "Bob Lee,lee@example.org,,\n"))
	_, err := list.Find(patterns.StaffSearch{Of: []string{"zoe@example.org"}, As: "manager"})
	if err == nil || !strings.Contains(err.Error(), "several people have that name") {
		t.Fatal(err)
	}
}

func FuzzRead(f *testing.F) {
	for _, saved := range savedLists() {
		f.Add(saved)
	}
	f.Fuzz(func(t *testing.T, saved string) {
		list, _, _ := Read(strings.NewReader(saved))
		seen := map[string]bool{}
		for _, person := range list.People {
			if _, err := patterns.Address(person.Address); err != nil || seen[person.Address] || len(person.Cells) != len(list.Columns) {
				t.Fatalf("%+v under %q", person, list.Columns)
			}
			seen[person.Address] = true
			_, _ = list.Find(patterns.StaffSearch{Of: []string{person.Address}, As: "manager"})
		}
	})
}
