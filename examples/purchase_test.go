package examples_test

import (
	"fmt"
	"testing"

	"example.org/lwe/examples/internal/office"
)

func microscopes(quantity int) office.Work {
	return office.Work{Fields: office.Fields{
		"item": "Microscopes", "supplier": "Brandt Optics",
		"lines": fmt.Sprintf(`[{"description": "Microscope", "quantity": %d, "price": 2500}]`, quantity),
	}}
}

func TestPurchaseRequest(t *testing.T) {
	thread, people := firm(t, "Ann", "Bob", "Dana", "Eva")
	ann, bob, dana, eva := people[0], people[1], people[2], people[3]
	roles := office.Roles{"manager": bob, "director": dana, "buyer": eva}
	approve, ordered := office.Work{Outcome: "approve"}, office.Work{Fields: office.Fields{"order_no": "PO-7"}}

	// A large purchase is returned, made smaller, and still needs the director.
	thread.start(ann, "Purchase request", roles)
	thread.refused(ann, "request", microscopes(0), "quantity > 0")
	thread.do(ann, "request", microscopes(4))
	thread.do(bob, "approve", office.Work{Outcome: "return", Comment: "Three will do."})
	thread.do(ann, "request", microscopes(3))
	thread.do(bob, "approve", approve)
	thread.do(dana, "countersign", approve)
	thread.do(eva, "order", ordered)
	status := thread.ended(ann, "ordered", "request approve request approve countersign order")
	if total := status.Fields.Get("amount").Float(); total != 7500 {
		t.Errorf("the total is %v", total)
	}
	thread.fileHas(ann, "order.txt", "Brandt Optics", "3 x Microscope", "7500.00")

	// One of exactly 5,000 does not.
	thread.start(ann, "Purchase request", roles)
	thread.do(ann, "request", microscopes(2))
	thread.do(bob, "approve", approve)
	thread.do(eva, "order", ordered)
	thread.ended(ann, "ordered", "request approve order")
}
