package client

import "example.org/lwe/internal/witness"

// Witness returns what acts for the guests of the person's threads.
func (c *Client) Witness() witness.Witness {
	return witness.Witness{Home: c.Home, Desk: c.Desk, Resolve: c.Resolve}
}
