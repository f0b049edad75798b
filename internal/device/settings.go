// Package device is the device's side of running a document's services: its settings and present situation, the
// contract that it negotiates from them, and what the person has allowed.
package device

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/tools"
)

const (
	settingsVersion = 1
	settingsName    = "services"
	readingsName    = "readings"
)

// Settings are the person's, for this device. The zero value holds the defaults.
type Settings struct {
	Version int `json:"version"`
	// Network and Resources are the most that a contract may give; empty is no limit.
	Network   string `json:"network,omitempty"`
	Resources string `json:"resources,omitempty"`
	NoTools   bool   `json:"no_tools,omitempty"`
	// NoMemory refuses documents their memory of this device.
	NoMemory bool `json:"no_memory,omitempty"`
	// Labels holds what the person has said of networks, by Readings.Network.
	Labels map[string]Label `json:"labels,omitempty"`
	Tools  []tools.Tool     `json:"tools,omitempty"`
	// Databases maps names to addresses. Their passwords are among the secrets.
	Databases map[string]string `json:"databases,omitempty"`
}

// Label is what sort of network one is.
type Label struct {
	Kind    string `json:"kind"`
	Metered bool   `json:"metered,omitempty"`
}

// The kinds of network.
const (
	Office  = "office"
	Home    = "home"
	Public  = "public"
	Offline = "offline"
)

// Load returns the settings.
func Load(tx *home.Tx) Settings {
	s := Settings{Version: settingsVersion, Labels: map[string]Label{}, Databases: map[string]string{}}
	if stored := tx.Setting(settingsName); stored != "" {
		if tx.Fail(json.Unmarshal([]byte(stored), &s)); s.Version > settingsVersion {
			tx.Fail(fmt.Errorf("the settings for services have version %d; update LWE", s.Version))
		}
	}
	return s
}

// Change changes the settings, and has the tasks that depend on them looked at again.
func Change(h *home.Home, change func(*Settings) error) error {
	return h.Update(func(tx *home.Tx) error {
		s := Load(tx)
		if err := change(&s); err != nil {
			return err
		}
		encoded, err := json.Marshal(s)
		tx.SetLocal(settingsName, string(encoded))
		tx.Touch(tx.Negotiating()...)
		return err
	})
}

// Choice returns the one of the choices that was typed, whatever its case.
func Choice(what, typed string, choices ...string) (string, error) {
	choice := strings.ToLower(strings.TrimSpace(typed))
	if !slices.Contains(choices, choice) {
		return "", fmt.Errorf("%.40q is not %s; choose from: %s", typed, what, strings.Join(choices, ", "))
	}
	return choice, nil
}

// Situation is the device as it is now, in the light of its settings.
type Situation struct {
	Settings
	Label
	Battery, LowBattery bool
	Box                 tools.Box
}

// In returns the situation that these readings mean. A network that the person has not labelled is a public one.
func (s Settings) In(r Readings) Situation {
	label, labelled := s.Labels[r.Network]
	if !labelled {
		if label = (Label{Public, r.Mobile}); r.Network == "" {
			label.Kind = Offline
		}
	}
	box := slices.Clone(s.Tools)
	for _, found := range r.Tools {
		if !slices.ContainsFunc(s.Tools, func(t tools.Tool) bool { return t.Name == found.Name }) {
			box = append(box, found)
		}
	}
	s.Network, s.Resources = cmp.Or(s.Network, Any), cmp.Or(s.Resources, High)
	return Situation{Settings: s, Label: label, Battery: r.Battery, LowBattery: r.LowBattery, Box: box}
}

// Present returns the situation as of the last Sense.
func Present(tx *home.Tx) Situation {
	var r Readings
	_ = json.Unmarshal([]byte(tx.Setting(readingsName)), &r) // before the first readings the device counts as offline
	return Load(tx).In(r)
}

// Watch has Sense take readings from now on. Most homes never need any.
func Watch(tx *home.Tx) {
	if tx.Setting(readingsName) == "" {
		tx.SetLocal(readingsName, "{}")
	}
}

// Sense takes readings, and has the tasks that depend on them looked at again if they have changed.
func Sense(h *home.Home, read func() Readings) error {
	last, err := home.Read(h, func(tx *home.Tx) (string, error) { return tx.Setting(readingsName), nil })
	if err != nil || last == "" {
		return err
	}
	now, err := json.Marshal(read())
	if err != nil || string(now) == last {
		return err
	}
	return h.Update(func(tx *home.Tx) error {
		tx.SetLocal(readingsName, string(now))
		tx.Touch(tx.Negotiating()...)
		return nil
	})
}
