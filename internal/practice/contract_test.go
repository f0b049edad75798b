package practice_test

import (
	"slices"
	"strings"
	"testing"

	"example.org/lwe/lwe"
)

var approve, decline = lwe.Input{Outcome: "approve"}, lwe.Input{Outcome: "decline"}

func draftContract(t *testing.T) *play {
	path, findings, err := lwe.OpenPath("../../examples/contract-review")
	if err != nil || len(findings) > 0 {
		t.Fatal(err, findings)
	}
	p := begin(t, path)
	p.stands("Author: draft")
	p.does("Author", lwe.Input{Fields: map[string]string{
		"other_party": "Müller & Söhne", "summary": "Two years of cleaning", "worth": "48000",
		"contract": p.file("contract.txt", "Notice: none"), "internal_notes": "We would go to 50,000.",
	}})
	p.stands("Lawyer: review")
	return p
}

func TestAContractGoesPastTheLawyerAndTwoOfThreeSign(t *testing.T) {
	p := draftContract(t)
	letter := p.got("Lawyer", "Review the contract: Contract with Müller & Söhne")[0]
	if letter.Package || strings.Contains(letter.Text, "50,000") || len(letter.Files) != 1 || len(letter.Answers) != 2 ||
		!strings.HasPrefix(letter.Answers[1], "Changes\n") || p.seat("Lawyer").Engine != nil {
		t.Fatalf("the lawyer's letter is %+v", letter)
	}

	// He is slow, is reminded, and sends his own version.
	p.waits("6bd")
	p.got("Lawyer", "Reminder", "Review")
	p.replies("Lawyer", "Changes\n\nIt needs a period of notice.", p.file("contract.txt", "Notice: 3 months"))
	p.does("Author", lwe.Input{Outcome: "send again"})

	// An unclear reply waits for the author's word.
	p.replies("Lawyer", "Fine by me.")
	author := p.seat("Author")
	if len(author.Replies) != 1 || p.Seats[p.Turn(p.Find(letter.To))].Name != "Author" {
		t.Fatalf("the author has %+v", author)
	}
	p.must(author.Engine.Settle(author.Replies[0].ID, lwe.Input{Outcome: "clear"}))
	p.look()
	p.stands("Director: director_signs, Finance: finance_signs, Operations: operations_signs")

	// The third is not waited for.
	p.does("Director", approve)
	p.does("Operations", approve)
	p.stands("Author: sign")
	p.does("Author", lwe.Input{Fields: map[string]string{"signed_copy": p.file("signed.txt", "Signed")}})
	p.stands("finished signed")
	var kept strings.Builder
	at := slices.IndexFunc(p.Status.Files, func(f lwe.File) bool { return strings.HasSuffix(f.Name, "contract.txt") })
	if p.must(p.Owner.SaveFile(p.Status.ID, p.Status.Files[at].Name, &kept)); kept.String() != "Notice: 3 months" {
		t.Errorf("the contract says %q", &kept)
	}
}

func TestAContractThatTwoDeclineEnds(t *testing.T) {
	p := draftContract(t)
	p.replies("Lawyer", "Clear")
	p.does("Finance", decline)
	p.does("Director", decline)
	p.stands("finished declined")
}
