// Package rows holds the benchmarks of mail, store and engine that `make bench` runs. They are behind the build tag
// realmail, and docs/performance.md gives the method of each.
package rows
