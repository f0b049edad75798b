package examples_test

import (
	"testing"

	"example.org/lwe/examples/internal/office"
	"example.org/lwe/lwe"
)

func TestHousePurchase(t *testing.T) { house(t, office.Open) }

func house(t *testing.T, open func() (*office.Office, error)) {
	thread, people := firmOn(t, open, "Ann", "Bea", "Sel", "Lea", "Sue", "Sol", "Reg", "Sam")
	ann, bea, sel, lea, sue, sol, reg, sam := people[0], people[1], people[2], people[3], people[4], people[5], people[6], people[7]
	roles := office.Roles{
		"office_manager": sam, "buyer": bea, "seller": sel, "lender": lea, "surveyor": sue, "solicitor": sol, "registry": reg,
	}
	does := func(err error) {
		t.Helper()
		check(t, err)
		check(t, thread.office.Settle(t.Context()))
	}
	set := func(name, value string) office.Work { return office.Work{Fields: office.Fields{name: value}} }
	offer, sign := office.Work{Fields: office.Fields{"address": "4 Mill Lane", "price": "300000"}}, office.Work{Outcome: "sign"}

	thread.start(ann, "House purchase", roles)
	thread.do(ann, "offer", offer)
	thread.do(bea, "buyer_details", set("income", "70000"))
	thread.do(sel, "seller_details", set("title_no", "ML4"))

	// The surveyor cannot get in, and tries again once the agent has seen to that.
	survey, err := sue.Task(thread.id, "survey")
	check(t, err)
	does(sue.Engine.Fail(t.Context(), survey.ID, "no_access", "Nobody at home"))
	thread.do(ann, "arrange_access", office.Work{})
	thread.do(sue, "survey", set("valuation", "295000"))
	thread.do(lea, "mortgage", office.Work{Outcome: "grant"})
	thread.do(sol, "contract", office.Work{Add: map[string]string{"contract.txt": "4 Mill Lane, for 300,000."}})
	thread.do(bea, "buyer_signs", sign)

	// The solicitor retires with one signature in. His successor gets the contract, and the merger that waits for the other.
	_, err = sol.Engine.HandOver(lwe.Succession{To: sam.Address, Reason: "I am retiring"})
	does(err)
	thread.fileHas(sam, "contract.txt", "300,000")
	thread.do(sel, "seller_signs", sign)
	thread.do(sam, "exchange", office.Work{})
	thread.do(reg, "register", set("entry_no", "2026/77"))
	const sold = "offer buyer_details seller_details arrange_access survey mortgage contract buyer_signs seller_signs exchange register"
	thread.ended(ann, "sold", sold)

	// The buyer withdraws after the registration: registry, penalty and relisting run side by side.
	does(bea.Engine.Fail(t.Context(), thread.id, "withdrawn", "I am moving abroad"))
	thread.do(sam, "after_reg", office.Work{})
	thread.do(ann, "relist", office.Work{})
	thread.do(reg, "restore_title", office.Work{})
	thread.do(sam, "collect_penalty", office.Work{})
	for _, person := range []*office.Person{ann, sel, lea} {
		thread.ended(person, "withdrawn", sold+" after_reg relist restore_title collect_penalty")
	}
	if fields := thread.fields(sam); fields.Get("penalty").Float() != 30000 || !fields.Get("income").IsEmpty() {
		t.Errorf("the successor reads %v", fields)
	}

	// Before the exchange, a withdrawal only puts the house back on the market, and ends the other tasks.
	thread.start(ann, "House purchase", roles)
	thread.do(ann, "offer", offer)
	does(bea.Engine.Fail(t.Context(), thread.id, "withdrawn", ""))
	thread.refused(sel, "seller_details", set("title_no", "ML4"), "recovering")
	thread.do(ann, "relist", office.Work{})
	thread.ended(sel, "withdrawn", "offer relist")
}
