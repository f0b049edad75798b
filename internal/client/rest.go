package client

import (
	"runtime/debug"
	"time"
)

// restAfter is how long an agent must have had nothing to do before it gives memory back to the system.
const restAfter = 5 * time.Second

// rest gives back the memory that the last rounds needed, which Go would otherwise keep for minutes.
func (c *Client) rest() {
	c.Home.Shed()
	debug.FreeOSMemory()
}
