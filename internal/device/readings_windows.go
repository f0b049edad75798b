package device

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func gateways() (signs, interfaces []string) { return nil, nil }

var powerStatus = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetSystemPowerStatus")

func power() (battery bool, charge int) {
	var status struct { // SYSTEM_POWER_STATUS
		line, _, percent, _ byte
		_, _                uint32
	}
	ok, _, _ := powerStatus.Call(uintptr(unsafe.Pointer(&status)))
	return ok != 0 && status.line == 0, int(status.percent)
}
