package lwe_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func importsStaff(t *testing.T, p *office.Person) {
	file := filepath.Join(t.TempDir(), "staff.csv")
	err := os.WriteFile(file, []byte(`Name,Email,Skills,Manager
Ann Okafor,ann@example.org,databases,"Lee, Bob"
Bob Lee,bob@example.org,databases,
Cy,cy@example.org,"Go, Databases",
Di,di@example.org,databases,
Ed,ed@example.org,databases; law,`), 0o600)
	if err == nil {
		_, err = p.Engine.ImportStaff(file)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func whoGetsTasks(handover lwe.Handover) string {
	var names []string
	for _, recipient := range handover.Recipients {
		if len(recipient.Tasks) > 0 {
			names = append(names, strings.TrimSuffix(recipient.Address, "@example.org"))
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestReviewersAreChosenFromTheStaffListInTurn(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	path := o.Path(`
name: Review
roles:
  author: starter
  reviewers: {with: {skills: "{topic}"}, count: 2, not: [author, boss]}
  boss: {of: author, as: manager}
fields: {topic: text}
activities:
  write: {by: author, names: [reviewers], outcomes: {send: review, drop: end}}
  review: {by: reviewers, each: true, next: approve}
  approve: {by: boss, join: all, next: end}`)
	same(t, path.Roles[0].Staff, "the manager of the author")
	_, err := ann.Engine.New(path, "", lwe.Input{})
	textHas(t, fmt.Sprint(err), `"boss"`, "no staff list", "--role boss=ADDRESS")
	importsStaff(t, ann)

	send := func(topic string) lwe.Input { return lwe.Input{Outcome: "send", Fields: office.Fields{"topic": topic}} }
	for _, want := range []string{"cy di", "cy ed", "di ed"} {
		ann.New(path, nil)
		preview, err := ann.Engine.Preview(ann.Task("write").ID, send("Databases"))
		o.Must(err)
		same(t, whoGetsTasks(preview), want)
		same(t, whoGetsTasks(ann.Records("write", send("Databases"))), want)
	}
	ann.New(path, nil)
	ann.IsRefused("write", send(""), "{topic}, which is empty")
	ann.IsRefused("write", send("law"), `needs 2 people with skills "law", and your staff list has 1`)
	named := send("law")
	named.Roles = map[string][]string{"reviewers": {"bob@example.org"}}
	ann.IsRefused("write", named, "cannot be both reviewers and boss")
	named.Roles["reviewers"] = []string{"zed@example.org"}
	same(t, whoGetsTasks(ann.Records("write", named)), "zed")
	ann.New(path, nil)
	same(t, ann.Records("write", lwe.Input{Outcome: "drop"}).State, "finished")
}

func TestOthersSeeAChosenRoleAsAnOrdinaryOne(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	importsStaff(t, ann)
	thread := ann.New(o.Path(`
name: Review
roles: {author: starter, expert: {with: {skill: databases}, not: [author, boss]}, boss: {of: author, as: manager}}
activities:
  review: {by: expert, next: approve}
  approve: {by: boss, next: end}`), nil)
	o.Settle()
	cy.Done("review", "", nil)
	o.Settle()
	bob.Done("approve", "", nil)
	o.Settle()
	ann.Knows(thread, "finished", "review", "approve")
}
