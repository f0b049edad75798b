package device

import (
	"fmt"
	"testing"
	"testing/fstest"
)

func TestTheRouterAndTheBatteryAreReadFromTheKernelsTables(t *testing.T) {
	root := fstest.MapFS{}
	for name, text := range map[string]string{
		"proc/net/route": "Iface\tDestination\tGateway\tFlags\tRefCnt\tUse\tMetric\tMask\tMTU\tWindow\tIRTT\n" +
			"wlan0\t00000000\t0101A8C0\t0003\t0\t0\t600\t00000000\t0\t0\t0\n" +
			"docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0\n",
		"proc/net/arp": "IP address HW type Flags HW address Mask Device\n" +
			"192.168.1.9 0x1 0x2 02:00:00:00:00:09 * wlan0\n192.168.1.1 0x1 0x2 02:00:00:00:00:01 * wlan0\n",
		"sys/class/power_supply/BAT0/type": "Battery\n", "sys/class/power_supply/BAT0/status": "Discharging\n",
		"sys/class/power_supply/BAT0/capacity": "17\n", "sys/class/power_supply/mouse/type": "Battery\n",
		"sys/class/power_supply/mouse/status": "Discharging\n", "sys/class/power_supply/mouse/scope": "Device\n",
	} {
		root[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if got := fmt.Sprint(gatewaysIn(root)) + " " + fmt.Sprint(powerIn(root)); got != "[02:00:00:00:00:01] [wlan0] true 17" {
		t.Errorf("got %s", got)
	}
	root["sys/class/power_supply/BAT0/status"].Data = []byte("Charging\n")
	if battery, _ := powerIn(root); battery {
		t.Error("a computer that is plugged in runs on the battery of its mouse")
	}
}
