package sandbox

// confineMemory leaves memory to the watchdog: macOS has no limit that reliably binds the Go runtime's mappings.
func confineMemory(int64) error { return nil }
