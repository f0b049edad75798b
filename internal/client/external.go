package client

import (
	"context"

	"example.org/lwe/internal/external"
)

// Broker returns what deals with the home's intermediaries.
func (c *Client) Broker() external.Broker {
	return external.Broker{Home: c.Home, Desk: c.Desk, Vault: c.Vault}
}

// runUnattended acts for guests, does what is automatic and tends the jobs in turn, since each can lead to the others.
// Replies come first, so that no deadline passes over one that has arrived.
func (r *rounding) runUnattended(ctx context.Context, fetched bool) error {
	for range maxTurns {
		if _, err := r.Witness().Tend(ctx); err != nil {
			return err
		}
		if err := r.runAutomatic(ctx, fetched); err != nil {
			return err
		}
		witnessed, err := r.Witness().Tend(ctx)
		if err != nil {
			return err
		}
		if collected, err := r.Broker().Tend(ctx); err != nil || collected+witnessed == 0 {
			return err
		}
	}
	return nil
}
