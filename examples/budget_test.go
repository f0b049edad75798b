package examples_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/examples/internal/office"
	"example.org/lwe/internal/workbook"
	"example.org/lwe/lwe"
)

func TestBudgetWaitsForFiveComponentsInEveryRound(t *testing.T) {
	departments := []string{"Sales", "Marketing", "Research", "Operations", "Support"}
	thread, people := firm(t, append([]string{"Ann", "Grace"}, departments...)...)
	ann, grace, heads := people[0], people[1], people[2:]
	roles := office.Roles{"director": grace}
	for _, head := range heads {
		roles[strings.ToLower(head.Name)] = head
	}
	round := func(request string, salaries float64) {
		thread.do(ann, "draft", office.Work{Fields: office.Fields{"year": "2031", "ceiling": "1000"}})
		for i, head := range heads {
			activity := strings.ToLower(head.Name)
			thread.do(head, activity, office.Work{
				Fields: office.Fields{"requested." + activity: request},
				Sheet:  head.Name, Amounts: []float64{salaries},
			})
			merger, err := ann.Task(thread.id, "consolidate")
			check(t, err)
			if merger.Have != i+1 || merger.Need != 5 || (merger.State == lwe.Ready) != (i == 4) {
				t.Fatalf("after %s the merger is %s, with %d of %d", activity, merger.State, merger.Have, merger.Need)
			}
		}
		thread.do(ann, "consolidate", office.Work{})
	}

	thread.start(ann, "Annual budget", roles)
	round("300", 250)
	thread.fileHas(grace, "summary.md", "| Sales | 300.00 | its lines add up to 250.00 |", "500.00 over the ceiling")
	thread.do(grace, "approve", office.Work{Outcome: "return", Comment: "Too much."})
	round("180", 180)
	thread.do(grace, "approve", office.Work{Outcome: "approve"})

	const oneRound = "draft sales marketing research operations support consolidate approve"
	status := thread.ended(ann, "approved", oneRound+" "+oneRound)
	if total := status.Fields.Get("total").Float(); total != 900 {
		t.Errorf("the total is %v", total)
	}
	var file bytes.Buffer
	check(t, ann.Engine.SaveFile(thread.id, "budget.xlsx", &file))
	budget, err := workbook.Open(file.Bytes())
	check(t, err)
	for sheet, want := range map[string]string{"Sales": "180", "Support": "180", "Summary": "=Sales!B5"} {
		if values, _ := budget.Values(sheet); !slices.Contains(values, workbook.Value{Row: 2, Column: 2, Text: want, IsNumber: want == "180"}) {
			t.Errorf("%s is %v", sheet, values)
		}
	}
	if heads[0].Engine.SaveFile(thread.id, "budget.xlsx", &file) == nil {
		t.Error("Sales has the whole workbook")
	}
	thread.fileHas(ann, "summary.md", "| Support | 180.00 |  |", "100.00 under the ceiling")
}
