package device

import (
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
)

func gateways() (signs, interfaces []string) { return gatewaysIn(os.DirFS("/")) }

func power() (battery bool, charge int) { return powerIn(os.DirFS("/")) }

func rows(root fs.FS, file string) [][]string {
	text, _ := fs.ReadFile(root, file) // what cannot be read has no rows
	var all [][]string
	for line := range strings.Lines(string(text)) {
		all = append(all, strings.Fields(line))
	}
	return all
}

// gatewaysIn tells a network by the hardware addresses of its routers, from the tables of proc_net(5).
func gatewaysIn(root fs.FS) (signs, interfaces []string) {
	for _, route := range rows(root, "proc/net/route") {
		if len(route) < 8 || route[1] != "00000000" || route[7] != "00000000" {
			continue
		}
		n, _ := strconv.ParseUint(route[2], 16, 32) // little-endian; 0 on a link without a router
		var octets []string
		for i := range 4 {
			octets = append(octets, strconv.Itoa(int(byte(n>>(8*i)))))
		}
		for _, neighbour := range rows(root, "proc/net/arp") {
			if len(neighbour) == 6 && neighbour[0] == strings.Join(octets, ".") && neighbour[5] == route[0] && neighbour[2] != "0x0" {
				signs, interfaces = append(signs, neighbour[3]), append(interfaces, route[0])
			}
		}
	}
	return signs, interfaces
}

func powerIn(root fs.FS) (battery bool, charge int) {
	supplies, _ := fs.Glob(root, "sys/class/power_supply/*") // the pattern is sound
	for _, supply := range supplies {
		read := func(name string) string {
			text, _ := fs.ReadFile(root, path.Join(supply, name))
			return strings.TrimSpace(string(text))
		}
		if read("type") == "Battery" && read("scope") != "Device" && read("status") == "Discharging" { // not a mouse's
			percent, err := strconv.Atoi(read("capacity"))
			if err != nil {
				percent = 100
			}
			battery, charge = true, max(charge, percent)
		}
	}
	return battery, charge
}
