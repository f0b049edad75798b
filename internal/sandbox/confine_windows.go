package sandbox

import (
	"fmt"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const tick = 100 * time.Nanosecond // the unit of Windows times

// childAttributes keeps a console window from flashing up, and Ctrl-C from reaching the child.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

// confine puts this process in a Job Object that allows so much more memory, so much processor time in all, and no
// other process. The handle stays open until the process ends.
func confine(memory int64, cpu time.Duration) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return fmt.Errorf("CreateJobObject: %w", err)
	}
	self := windows.CurrentProcess()
	if err := windows.AssignProcessToJobObject(job, self); err != nil {
		return fmt.Errorf("AssignProcessToJobObject: %w", err)
	}
	// VM_COUNTERS: PagefileUsage is the committed memory that a job's limit counts.
	var counters struct {
		_             [2]uintptr
		_             uint32
		_             [6]uintptr
		pagefileUsage uintptr
		_             uintptr
	}
	err = windows.NtQueryInformationProcess(self, windows.ProcessVmCounters,
		unsafe.Pointer(&counters), uint32(unsafe.Sizeof(counters)), nil)
	if err != nil {
		return fmt.Errorf("NtQueryInformationProcess: %w", err)
	}
	limits := &windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{
		ProcessMemoryLimit: counters.pagefileUsage + uintptr(memory),
		BasicLimitInformation: windows.JOBOBJECT_BASIC_LIMIT_INFORMATION{
			PerProcessUserTimeLimit: int64(cpu / tick),
			ActiveProcessLimit:      1,
			LimitFlags: windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY | windows.JOB_OBJECT_LIMIT_PROCESS_TIME |
				windows.JOB_OBJECT_LIMIT_ACTIVE_PROCESS | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
		},
	}
	var pin runtime.Pinner // the call takes the address as a plain number
	pin.Pin(limits)
	defer pin.Unpin()
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits)))
	if err != nil {
		return fmt.Errorf("SetInformationJobObject: %w", err)
	}
	return nil
}

func cpuTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	if windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) != nil {
		return 0
	}
	span := func(t windows.Filetime) time.Duration {
		return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * tick
	}
	return span(kernel) + span(user)
}
