package check

import (
	"math/big"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// eachCancel calls visit for every activity that this one may cancel.
func eachCancel(a *model.Activity, visit func(name string, line int)) {
	for _, name := range a.Cancel {
		visit(name, a.LineOf("cancel:"+name, "cancel"))
	}
	a.Walk(func(r *model.Route) {
		if r.Kind == model.Cancel {
			visit(r.Name, r.Line)
		}
	})
}

func (c *checker) cancelled(a *model.Activity) {
	eachCancel(a, func(name string, line int) {
		if !c.isActivity[name] {
			c.brokenRoutes = true
			c.errorf(line, "%s is not an activity%s", quote(name), c.hint(name, c.activities))
		}
	})
}

// cancels warns of a cancel signal that can never find a task.
func (c *checker) cancels() {
	var groups [][]*big.Int
	for _, node := range c.backwards {
		a := &c.path.Activities[node]
		var beside *big.Int
		eachCancel(a, func(name string, line int) {
			if strings.Contains(name, ".") {
				return // a subflow is cancelled whole, wherever it has got to
			}
			if groups == nil {
				groups = c.parallelGroups()
			}
			if beside == nil {
				beside = besides(groups, node)
			}
			if beside.Bit(c.graph.Index[name]) == 0 {
				c.warnf(line, "%s can never be open beside %s, so there is nothing to cancel; start both under one "+
					`"all", or remove it here`, quote(name), quote(a.Name))
			}
		})
	}
}

// parallelGroups returns, for each splitter and fan-out, the activities that each of its branches can reach.
func (c *checker) parallelGroups() [][]*big.Int {
	onward := make([]big.Int, c.graph.Root)
	for _, node := range c.backwards {
		for _, later := range c.reach([]int{node}, func(int, int) bool { return true }) {
			onward[node].SetBit(&onward[node], later, 1)
		}
	}
	groups := [][]*big.Int{}
	for _, node := range c.backwards {
		if c.graph.FansOut(node) {
			groups = append(groups, []*big.Int{&onward[node], &onward[node]})
		}
		c.eachSplit(node, func(r *model.Route) {
			var group []*big.Int
			for i := range r.Branches {
				reached := new(big.Int)
				r.Branches[i].Walk(func(inner *model.Route) {
					switch inner.Kind {
					case model.To:
						reached.Or(reached, &onward[c.graph.Index[inner.Name]])
					case model.Await:
						reached.SetBit(reached, node, 1) // the document stays at this activity
					}
				})
				group = append(group, reached)
			}
			groups = append(groups, group)
		})
	}
	return groups
}

// besides returns a bit for each activity that may be open at the same time as the node.
func besides(groups [][]*big.Int, node int) *big.Int {
	beside := new(big.Int)
	for _, group := range groups {
		in, only := 0, 0
		for i, branch := range group {
			if branch.Bit(node) == 1 {
				in, only = in+1, i
			}
		}
		for i, branch := range group {
			if in > 1 || in == 1 && i != only {
				beside.Or(beside, branch)
			}
		}
	}
	return beside
}
