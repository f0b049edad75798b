package demo

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/examples"
	"example.org/lwe/examples/internal/office"
	"example.org/lwe/lwe"
)

const day = 24 * time.Hour

var staff = []struct{ name, job string }{
	{"Ann Okafor", "Controller"},
	{"Bob Lindqvist", "Head of Sales"},
	{"Carla Mendes", "Head of Marketing"},
	{"Dev Patel", "Head of Research"},
	{"Eva Novak", "Head of Operations"},
	{"Femi Adeyemi", "Head of Support"},
	{"Grace Tanaka", "Managing Director"},
}

// story is what happens in the firm.
type story struct {
	teller
	ann, bob, carla, dev, eva, femi, grace *office.Person
	// The threads that are still running today.
	budget, microscope, headsets string
}

func (s *story) setUp(ctx context.Context) {
	s.office.Ago(7 * day)
	var names []string
	for _, member := range staff {
		names = append(names, member.name)
	}
	if s.people, s.err = s.office.Hire(ctx, names...); s.err != nil {
		return
	}
	p := s.people
	s.ann, s.bob, s.carla, s.dev, s.eva, s.femi, s.grace = p[0], p[1], p[2], p[3], p[4], p[5], p[6]

	s.say("A small firm, on a mail server that runs inside this program. There is no workflow server.\n")
	for i, person := range s.people {
		s.say("  %-14s %-19s %s", person.Name, staff[i].job, person.Address)
	}
	var paths []*lwe.Path
	for _, template := range examples.Templates() {
		if template.Name != "budget" && template.Name != "purchase-request" { // The rest are in the app's gallery.
			continue
		}
		path, findings := lwe.LoadPath(template.Folder)
		if path == nil {
			s.err = fmt.Errorf("an example has mistakes: %v", findings)
			return
		}
		paths = append(paths, path)
	}
	s.err = s.office.Publish(ctx, s.ann, paths...)
}

func (s *story) pastDays(ctx context.Context) {
	s.at(6*day + 2*time.Hour)
	chairs := s.request(ctx, s.ann, s.bob, office.Work{Fields: office.Fields{
		"item": "Chairs for the meeting room", "supplier": "Northfield Office Supplies",
		"reason": "Three of the old chairs are broken, and visitors sit on the rest.",
		"lines": `[{"description": "Stacking chair", "quantity": 12, "price": 89},
			{"description": "Delivery", "quantity": 1, "price": 45}]`,
	}})
	s.at(5*day + 3*time.Hour)
	s.do(ctx, s.bob, chairs, "approve", office.Work{Outcome: "approve", Comment: "Long overdue."})
	s.at(5 * day)
	s.do(ctx, s.eva, chairs, "order", office.Work{Fields: office.Fields{"order_no": "PO-1041"}})

	s.at(4*day + 1*time.Hour)
	s.budget = s.start(s.ann, "Annual budget", office.Roles{
		"sales": s.bob, "marketing": s.carla, "research": s.dev, "operations": s.eva, "support": s.femi,
		"director": s.grace,
	})
	s.do(ctx, s.ann, s.budget, "draft", office.Work{
		Fields:  office.Fields{"year": strconv.Itoa(s.office.Now().Year() + 1), "ceiling": "1900000"},
		Comment: "Please allow 3% for pay rises.",
	})

	s.at(3*day + 2*time.Hour)
	s.figures(ctx, s.bob, "sales", "412000", "Travel is up because of the two trade fairs.",
		365000, 47000)
	s.microscope = s.request(ctx, s.dev, s.ann, office.Work{
		Fields: office.Fields{
			"item": "Microscope for the materials lab", "supplier": "Brandt Optics",
			"reason": "We send samples out twice a week, and wait four days for each result.",
			"lines": `[{"description": "Stereo microscope", "quantity": 1, "price": 7400},
				{"description": "Camera adapter", "quantity": 1, "price": 640},
				{"description": "Box of slides", "quantity": 8, "price": 22.5}]`,
		},
		Add: map[string]string{"quotation.txt": quotation},
	})

	s.at(2*day - 5*time.Hour)
	s.figures(ctx, s.dev, "research", "538000", "", 452000, 86000)
	s.headsets = s.request(ctx, s.femi, s.ann, office.Work{Fields: office.Fields{
		"item": "Headsets for the help desk", "supplier": "Northfield Office Supplies",
		"reason": "Four people join the help desk next month.",
		"lines":  `[{"description": "Wireless headset", "quantity": 4, "price": 129}]`,
	}})

	s.at(3 * time.Hour)
	s.figures(ctx, s.carla, "marketing", "296000", "", 188000, 108000)
	s.office.Ago(0)
}

func (s *story) today(ctx context.Context) {
	s.say("\nNow")
	s.showTodo(s.ann)
	s.showComponents(s.ann, s.budget, "consolidate")

	s.say("\nThe purchases: the path sends only the one above 5,000 to the director.")
	s.do(ctx, s.ann, s.headsets, "approve", office.Work{Outcome: "approve"})
	s.do(ctx, s.ann, s.microscope, "approve", office.Work{Outcome: "approve", Comment: "It pays for itself in a year."})
	s.do(ctx, s.grace, s.microscope, "countersign", office.Work{Outcome: "approve"})
	s.do(ctx, s.eva, s.headsets, "order", office.Work{Fields: office.Fields{"order_no": "PO-1042"}})
	s.showFile(ctx, s.eva, s.microscope, "order", "order.txt")
	s.say("")
	s.do(ctx, s.eva, s.microscope, "order", office.Work{Fields: office.Fields{"order_no": "PO-1043"}})

	s.say("\nThe budget: the last two departments answer.")
	s.figures(ctx, s.eva, "operations", "371000", "", 214000, 157000)
	s.figures(ctx, s.femi, "support", "243000", "", 229000, 14000)
	s.showTodo(s.ann)
	s.say("  Each had only its own sheet. Start merges the five into budget.xlsx.")
	s.showFile(ctx, s.ann, s.budget, "consolidate", "summary.md")
	s.say("")
	s.do(ctx, s.ann, s.budget, "consolidate", office.Work{})
	s.do(ctx, s.grace, s.budget, "approve", office.Work{Outcome: "approve", Comment: "Thank you all."})
	s.showHistory(s.ann, s.budget)
	s.say("\nThat took %d mails. To use your own mailbox: lwe login ADDRESS", s.office.Mails())
}

// request starts a purchase request and fills it in.
func (s *story) request(ctx context.Context, requester, manager *office.Person, work office.Work) string {
	roles := office.Roles{"manager": manager, "director": s.grace, "buyer": s.eva}
	thread := s.start(requester, "Purchase request", roles)
	s.do(ctx, requester, thread, "request", work)
	return thread
}

// figures fills in one department's part of the budget.
func (s *story) figures(ctx context.Context, head *office.Person, department, sum, comment string, amounts ...float64) {
	s.do(ctx, head, s.budget, department, office.Work{
		Fields: office.Fields{"requested." + department: sum}, Comment: comment,
		Sheet: strings.ToUpper(department[:1]) + department[1:], Amounts: amounts,
	})
}

const quotation = `Brandt Optics: quotation 2291

1 x Stereo microscope   7400.00
1 x Camera adapter       640.00
8 x Box of slides        180.00
    Total               8220.00

Valid for 30 days. Delivery within two weeks.
`
