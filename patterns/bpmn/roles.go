package bpmn

import (
	"cmp"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// cast holds the path's roles. Lanes, pools and performers of the same name are one role.
type cast struct {
	roles     []model.Role
	roleNames names
	// unnamed holds the role of each lane and pool that has no name.
	unnamed map[*element]string
	// nobody stands for the pool of a process that has none.
	nobody element
}

func newCast(own *settings) cast {
	c := cast{roles: slices.Clone(own.path().Roles), roleNames: names{}, unnamed: map[*element]string{}}
	for _, role := range c.roles {
		c.roleNames.claim(role.Name, "_")
	}
	return c
}

func (c *cast) role(label string) string {
	name := slug(label)
	for _, role := range c.roles {
		if slug(role.Name) == name {
			return role.Name
		}
	}
	return c.add(name, false)
}

func (c *cast) add(wish string, many bool) string {
	name := c.roleNames.claim(wish, "_")
	c.roles = append(c.roles, model.Role{Name: name, Many: many})
	return name
}

// performerRole returns the role of a performer. One who is named by a mail address is always that person.
func (c *cast) performerRole(performer string) string {
	address, err := model.Address(performer)
	if err != nil {
		return c.role(performer)
	}
	for _, role := range c.roles {
		if slices.Equal(role.Fixed, []string{address}) {
			return role.Name
		}
	}
	person, _, _ := strings.Cut(address, "@")
	name := c.add(cmp.Or(slug(person), "assignee"), false)
	c.roles[len(c.roles)-1].Fixed = []string{address}
	return name
}

// several returns a role of several people.
func (c *cast) several(label string) string {
	name := cmp.Or(slug(spaced(label)), "people")
	if c.isMany(name) {
		return name
	}
	return c.add(name, true)
}

func (c *cast) isMany(name string) bool {
	return slices.ContainsFunc(c.roles, func(role model.Role) bool { return role.Name == name && role.Many })
}

// roleOf returns the role of a lane or a pool.
func (c *cast) roleOf(e *element, otherwise string) string {
	if slug(e.name()) != "" {
		return c.role(e.name())
	}
	if c.unnamed[e] == "" {
		c.unnamed[e] = c.add(otherwise, false)
	}
	return c.unnamed[e]
}

// telling returns the lane, unless it has no name and no other beside it.
func telling(lane *element) *element {
	for lane.is("lane") && lane.name() == "" && len(lane.parent.all("lane")) == 1 {
		lane = lane.parent.parent
	}
	if !lane.is("lane") {
		return nil
	}
	return lane
}

// laneRole returns the role of the lane in which a node lies, or "" if lanes do not say.
func (b *builder) laneRole(s *scope, e *element) string {
	own := e.lane
	if e.host != nil {
		own = cmp.Or(e.host.lane, own)
	}
	if lane := cmp.Or(telling(own), telling(s.lane)); lane != nil {
		return b.roleOf(lane, "lane")
	}
	return ""
}

// roleFor returns who does a task: its lane, or else its performer, or else its pool.
func (b *builder) roleFor(s *scope, e *element) string {
	performer := b.performer(e)
	switch role := b.laneRole(s, e); {
	case role != "" && performer != "" && slug(role) != slug(performer):
		b.leaveOut(e, "it goes to its lane, and not to %s", model.Quote(performer))
		return role
	case role != "":
		return role
	case performer != "":
		return b.performerRole(performer)
	case e.throws() || e.is("serviceTask", "scriptTask", "businessRuleTask"):
		return "" // a machine's work goes to whoever had the document last
	}
	return b.poolRole(s.pool)
}

func (b *builder) poolRole(process *element) string {
	return b.roleOf(cmp.Or(process.pool, &b.nobody), "participant")
}

// performer returns whom a task names by a plain name, and not by an expression.
func (d *document) performer(e *element) string {
	owner := e.first("potentialOwner", "humanPerformer", "performer")
	for _, name := range []string{
		d.find(owner.first("resourceRef").content()).name(),
		owner.first("resourceAssignmentExpression").first("formalExpression", "expression").content(),
		e.vendorAttr("candidateGroups"), firstOf(e.extensions("assignmentDefinition")).attr("candidateGroups"), assignee(e),
	} {
		if slug(name) != "" && !strings.ContainsAny(name, "={") {
			return oneLine(name, maxTitle)
		}
	}
	return ""
}

func assignee(e *element) string {
	return cmp.Or(e.vendorAttr("assignee"), firstOf(e.extensions("assignmentDefinition")).attr("assignee"))
}

// giveRoles gives each step that has no holder yet to someone who takes part anyway.
func (b *builder) giveRoles() {
	working := map[string]bool{}
	for _, s := range b.steps {
		working[s.By] = working[s.By] || !s.helper
	}
	before := b.predecessors()
	for _, s := range b.steps {
		if s.By != "" && working[s.By] || s.Recovers != nil {
			continue
		}
		able := func(other *step) bool { return other.By != "" && working[other.By] && !b.isMany(other.By) }
		candidates := slices.Concat(before[s], b.steps)
		i := slices.IndexFunc(candidates, func(other *step) bool { return able(other) && other.scope.pool == s.scope.pool })
		if s.helper && (i < 0 || s == b.steps[0]) || s == b.steps[0] && s.asks {
			candidates = b.steps
			i = slices.IndexFunc(candidates, able)
		}
		if i >= 0 {
			s.By = candidates[i].By
		} else {
			s.By = b.poolRole(s.scope.pool)
		}
		working[s.By] = true
	}
}

// usedRoles returns the roles that have work, in the order in which they get it. The first starts the thread.
func (b *builder) usedRoles() []model.Role {
	used := slices.Clone(b.own.path().Roles)
	for _, s := range b.steps {
		named := func(role model.Role) bool { return role.Name == s.By }
		if i := slices.IndexFunc(b.roles, named); i >= 0 && !slices.ContainsFunc(used, named) {
			used = append(used, b.roles[i])
		}
	}
	if b.own == nil {
		used[0].Starter, used[0].Fixed = true, nil
	}
	return used
}
