package client

import (
	"context"

	"example.org/lwe/internal/external"
)

// Broker returns what deals with the home's intermediaries.
func (c *Client) Broker() external.Broker {
	return external.Broker{Home: c.Home, Desk: c.Desk, Vault: c.Vault}
}

// runUnattended does what is automatic and tends the jobs in turn, since either can lead to the other.
func (r *rounding) runUnattended(ctx context.Context, fetched bool) error {
	for range maxTurns {
		if err := r.runAutomatic(ctx, fetched); err != nil {
			return err
		}
		if collected, err := r.Broker().Tend(ctx); err != nil || collected == 0 {
			return err
		}
	}
	return nil
}
