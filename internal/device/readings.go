package device

import (
	"crypto/sha256"
	"fmt"
	"net"
	"slices"
	"strings"

	"example.org/lwe/internal/tools"
)

// lowCharge is the percentage below which a battery is low.
const lowCharge = 20

// Readings are what the system says of the device. Taking them sends nothing.
type Readings struct {
	// Network tells one network from another, and is empty where there is none.
	Network string `json:"network,omitempty"`
	// Mobile says that it looks like a mobile connection or a tethered phone.
	Mobile     bool         `json:"mobile,omitempty"`
	Battery    bool         `json:"battery,omitempty"`
	LowBattery bool         `json:"low_battery,omitempty"`
	Tools      []tools.Tool `json:"tools,omitempty"`
}

// Read takes the system's readings.
func Read() Readings {
	r := Readings{Tools: tools.Find()}
	signs, interfaces := gateways()
	if signs == nil {
		signs, interfaces = subnets()
	}
	if signs != nil {
		slices.Sort(signs)
		sum := sha256.Sum256([]byte(strings.Join(slices.Compact(signs), " ")))
		r.Network, r.Mobile = fmt.Sprintf("%x", sum[:8]), !slices.ContainsFunc(interfaces, fixedLine)
	}
	var charge int
	r.Battery, charge = power()
	r.LowBattery = r.Battery && charge < lowCharge
	return r
}

func fixedLine(name string) bool {
	return !slices.ContainsFunc([]string{"ww", "usb", "bnep", "cellular", "mobile"}, func(sign string) bool {
		return strings.HasPrefix(strings.ToLower(name), sign)
	})
}

// subnets tells a network by its addresses, where the system does not name its router.
func subnets() (signs, interfaces []string) {
	all, _ := net.Interfaces() // none is as good as offline
	for _, i := range all {
		if i.Flags&net.FlagRunning == 0 || i.Flags&net.FlagLoopback != 0 {
			continue
		}
		addresses, _ := i.Addrs()
		for _, address := range addresses {
			if subnet, ok := address.(*net.IPNet); ok && subnet.IP.IsGlobalUnicast() {
				signs, interfaces = append(signs, subnet.IP.Mask(subnet.Mask).String()), append(interfaces, i.Name)
			}
		}
	}
	return signs, interfaces
}
