package client

import (
	"context"
	"time"
)

// pollEvery is how often the store is asked whether another process has changed it.
const pollEvery = 500 * time.Millisecond

func signal(to chan struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

func (c *Client) changed() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for listener := range c.listeners {
		signal(listener)
	}
}

func (c *Client) revision() int64 {
	revision, _ := c.Home.Revision()
	return revision // a store that cannot be read says so to whoever is woken
}

// Changes signals whenever the home or the state of the mail has changed, until ctx ends and it is closed.
func (c *Client) Changes(ctx context.Context) <-chan struct{} {
	changes := make(chan struct{}, 1)
	c.mu.Lock()
	c.listeners[changes] = true
	c.mu.Unlock()
	seen := c.revision()
	go func() {
		ticker := time.NewTicker(pollEvery)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				c.mu.Lock()
				defer c.mu.Unlock()
				delete(c.listeners, changes)
				close(changes)
				return
			case <-ticker.C:
				if now := c.revision(); now != seen {
					seen = now
					signal(changes)
				}
			}
		}
	}()
	return changes
}
