// Package client puts one person's LWE together, and runs its rounds of fetching, automatic work and sending.
package client

import (
	"net"
	"sync"
	"time"

	"example.org/lwe/biometric"
	"example.org/lwe/internal/clerk"
	"example.org/lwe/internal/courier"
	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/device"
	"example.org/lwe/internal/discover"
	"example.org/lwe/internal/dispute"
	"example.org/lwe/internal/exchange"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/reach"
	"example.org/lwe/internal/secrets"
)

// Config is what a client takes from the world around it.
type Config struct {
	Now     func() time.Time
	Network courier.Network
	Secrets func(home string) *secrets.Store
	Finder  *discover.Finder
	// Camera is nil for the one that the environment names.
	Camera func() (biometric.Camera, error)
	// Readings and Reach are the device and the network as services find them.
	Readings func() device.Readings
	Reach    reach.Net
	// Resolve looks up the keys of DKIM signatures.
	Resolve guest.Resolver
}

// Defaults returns the real clock, network and keyring.
func Defaults() Config {
	return Config{
		Now: time.Now, Network: courier.Real(), Secrets: secrets.Open, Finder: discover.NewFinder(),
		Resolve: net.DefaultResolver.LookupTXT, Readings: device.Read, Reach: reach.Real(),
	}
}

// Client is one person's LWE on one device. It is safe for concurrent use.
type Client struct {
	Config
	Home  *home.Home
	Desk  *desk.Desk
	Vault *secrets.Store

	mu        sync.Mutex
	listeners map[chan struct{}]bool
	state     State
	wake      chan struct{}
}

// State is how this process's rounds have gone.
type State struct {
	Busy     int
	LastSync time.Time
	Err      error
}

// Open opens or makes a home.
func Open(dir string, config Config) (*Client, error) {
	c := &Client{Config: config, listeners: map[chan struct{}]bool{}, wake: make(chan struct{}, 1)}
	var err error
	if c.Home, err = home.Open(dir, config.Now, home.Hooks{Settle: settle, Changed: c.changed}); err != nil {
		return nil, err
	}
	c.Desk, c.Vault = desk.New(c.Home), config.Secrets(c.Home.Dir)
	c.Desk.World = device.World{Read: config.Readings, Net: config.Reach, Vault: c.Vault}
	return c, nil
}

// settle derives everything else from a thread's steps and parts, in the transaction that changed them.
func settle(tx *home.Tx, id string) {
	t := tx.Thread(id)
	dispute.Raise(tx, t)
	index.Refresh(tx, t)
	clerk.Schedule(tx, t)
	guest.Schedule(tx, t)
	exchange.Plan(tx, t)
}

// State returns how this process's rounds have gone.
func (c *Client) State() State {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

func (c *Client) setState(change func(*State)) {
	c.mu.Lock()
	change(&c.state)
	c.mu.Unlock()
	c.changed()
}
