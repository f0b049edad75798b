// Package release says which LWE this is.
package release

// Version returns the number of the release. scripts/dist.sh reads it from this file.
func Version() string { return "0.1.0" }
