package source

import (
	"strconv"

	"example.org/lwe/patterns/internal/model"
)

// staffing reads how a role is filled from a staff list.
func (r *reader) staffing(role *model.Role, k keys) {
	for _, column := range r.entries(k["with"], "skills: databases") {
		if column.absent() {
			role.With = append(role.With, model.Trait{Column: column.key})
			continue
		}
		for _, item := range column.list() {
			role.With = append(role.With, model.Trait{Column: column.key, Value: r.text(item)})
		}
	}
	role.Of, role.As = r.word(k["of"]), r.word(k["as"])
	if n := k["count"]; n != nil {
		count, err := strconv.Atoi(r.word(n))
		if err != nil || count < 1 {
			r.errorf(n.keyLine, `"count" is how many people to choose; write a whole number, such as 2`)
			return
		}
		role.Count, role.Many = count, role.Many || count > 1 && k["many"] == nil
	}
}
