package examples_test

import (
	"fmt"
	"testing"

	"example.org/lwe/examples/internal/office"
)

func conference(hotel int, receipt string) office.Work {
	return office.Work{
		Add: map[string]string{"train.txt": "Return ticket", "hotel.txt": "Three nights"},
		Fields: office.Fields{"purpose": "Trade fair", "account": "GB00 1234", "distance": "100", "lines": fmt.Sprintf(`[
			{"day": "2026-03-02", "kind": "travel", "amount": 170, "receipt": "train.txt"},
			{"day": "2026-03-05", "kind": "hotel", "amount": %d, "receipt": %q}]`, hotel, receipt)},
	}
}

func TestExpenseClaim(t *testing.T) {
	thread, people := firm(t, "Ann", "Bob", "Dana", "Eva")
	ann, bob, dana, eva := people[0], people[1], people[2], people[3]
	approve := office.Work{Outcome: "approve"}

	// With the mileage it is above 1,000, and needs the director.
	thread.start(ann, "Expense claim", office.Roles{"manager": bob, "director": dana, "accounts": eva})
	thread.refused(ann, "claim", conference(801, ""), "item 2, receipt")
	thread.do(ann, "claim", conference(801, "hotel.txt"))
	if seen := thread.fields(bob); seen.Get("total").Float() != 1001 || !seen.Get("account").IsEmpty() {
		t.Errorf("the manager sees %v", seen)
	}
	thread.do(bob, "approve", approve)
	thread.do(dana, "countersign", approve)

	// Accounts finds a slip. Exactly 1,000 needs only the manager.
	thread.do(eva, "pay", office.Work{Outcome: "query", Comment: "The hotel's bill says 800."})
	thread.do(ann, "claim", conference(800, "hotel.txt"))
	thread.do(bob, "approve", approve)
	thread.do(eva, "pay", office.Work{Outcome: "pay"})
	thread.do(eva, "book", office.Work{Fields: office.Fields{"paid_on": "2026-03-20"}})
	status := thread.ended(eva, "paid", "claim approve countersign pay claim approve pay book")
	if status.Fields.Get("account").String() != "GB00 1234" || len(status.Files) != 2 {
		t.Fatalf("Accounts has %v and %v", status.Fields, status.Files)
	}
	thread.fileHas(eva, status.Files[0].Name, "Three nights")
	thread.wasSent(ann, "Subject: Your expenses are paid")
}
