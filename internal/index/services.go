package index

import (
	"example.org/lwe/internal/device"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// describeServices holds up a task whose services have no contract, wait for a network or lack a permission.
func describeServices(tx *home.Tx, t *patterns.Thread, task patterns.Task, sheet *patterns.Sheet, line *store.Task) {
	if line.Negotiates = sheet.Uses() != nil && !task.Short; !line.Negotiates {
		return
	}
	if device.Watch(tx); line.State != Ready {
		return
	}
	standing := device.Assess(tx, t, sheet.Uses(), store.Services{})
	if standing.Obstacle != "" {
		line.State, line.Note, line.Automatic = Blocked, standing.Obstacle, false
	} else if hindrance := standing.Hindrance(task.ID); line.Automatic && hindrance != "" {
		line.Note, line.Automatic = hindrance, false
	}
}
