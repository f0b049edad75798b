package lwe

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/internal/device"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/tools"
)

// Device returns this device's present situation, and its settings for services.
func (e *Engine) Device() (Device, error) {
	readings := e.client.Readings()
	return home.Read(e.home, func(tx *home.Tx) (Device, error) {
		s := device.Load(tx).In(readings)
		described := Device{
			Network: s.Kind, Metered: s.Metered, Battery: s.Battery, LowBattery: s.LowBattery, Situation: s.Words(),
			Limits: DeviceLimits{Network: s.Network, Resources: s.Resources, Tools: !s.NoTools, Memory: !s.NoMemory},
			Tools:  each(s.Box, func(t tools.Tool) Tool { return Tool(t) }),
			Databases: each(slices.Sorted(maps.Keys(s.Databases)), func(name string) Database {
				return Database{name, s.Databases[name]}
			}),
		}
		if s.LowBattery {
			described.Situation += ", on a low battery"
		} else if s.Battery {
			described.Situation += ", on battery"
		}
		return described, nil
	})
}

// LabelNetwork says whether the network that the device is on now is "office", "home" or "public", and whether it is
// metered. The label is remembered for whenever the device is on it again.
func (e *Engine) LabelNetwork(kind string, metered bool) error {
	kind, err := device.Choice("a kind of network", kind, device.Office, device.Home, device.Public)
	if err != nil {
		return err
	}
	network := e.client.Readings().Network
	return device.Change(e.home, func(s *device.Settings) error {
		s.Labels[network] = device.Label{Kind: kind, Metered: metered}
		return nil
	})
}

// SetDeviceLimits changes what the device never gives up in a negotiation.
func (e *Engine) SetDeviceLimits(limits DeviceLimits) error {
	return device.Change(e.home, func(s *device.Settings) (err error) {
		s.NoTools, s.NoMemory = !limits.Tools, !limits.Memory
		if s.Network, err = device.Choice("a limit on the network", limits.Network, device.Networks()...); err == nil {
			s.Resources, err = device.Choice("a limit on resources", limits.Resources, device.Sizes()...)
		}
		return err
	})
}

// AddTool names the program for a kind of tool or a MIME type, or sets up a converter, in place of any of that name.
func (e *Engine) AddTool(t Tool) (Tool, error) {
	tool, err := tools.Tool(t).Checked()
	if err != nil {
		return Tool{}, err
	}
	return Tool(tool), device.Change(e.home, func(s *device.Settings) error {
		s.Tools = append(slices.DeleteFunc(s.Tools, func(other tools.Tool) bool { return other.Name == tool.Name }), tool)
		return nil
	})
}

// RemoveTool forgets a tool that the person has named.
func (e *Engine) RemoveTool(name string) error {
	return device.Change(e.home, func(s *device.Settings) error {
		i := slices.IndexFunc(s.Tools, func(t tools.Tool) bool { return strings.EqualFold(t.Name, strings.TrimSpace(name)) })
		if i < 0 {
			return fmt.Errorf("you have set up no tool %.80q; list them with: lwe tool", name)
		}
		s.Tools = slices.Delete(s.Tools, i, i+1)
		return nil
	})
}

// AddDatabase tries a PostgreSQL database and sets it up, in place of any of that name. The password, given here or in
// the URL, is kept like an account's, and no service sees it.
func (e *Engine) AddDatabase(ctx context.Context, d Database, password string) (added Database, err error) {
	added.Name, added.URL, err = e.client.Desk.World.AddDatabase(ctx, e.home, d.Name, d.URL, password)
	return added, err
}

// RemoveDatabase forgets a database and its password.
func (e *Engine) RemoveDatabase(name string) error {
	return e.client.Desk.World.RemoveDatabase(e.home, name)
}
