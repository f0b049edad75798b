//go:build !unix

package biometric

import "time"

func cpuTime() time.Duration { return 0 }
