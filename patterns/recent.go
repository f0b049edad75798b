package patterns

import (
	"bytes"
	"slices"
	"sync"
)

const (
	mostRecent = 8
	// largestRecent bounds the compiled size of a path that is kept.
	largestRecent = 64 << 10
)

// recent holds the paths that were parsed last, newest first. Each thread carries its path, and most carry the same few.
var recent struct {
	sync.Mutex
	paths []*Path
}

// parseShared is [ParsePath] for a path that has probably been seen before. It keeps compiled, which must not change.
func parseShared(compiled []byte) (*Path, error) {
	recent.Lock()
	paths := recent.paths
	recent.Unlock()
	if i := slices.IndexFunc(paths, func(p *Path) bool { return bytes.Equal(p.compiled, compiled) }); i >= 0 {
		return paths[i], nil
	}
	path, err := ParsePath(compiled)
	if err == nil && len(compiled) <= largestRecent {
		recent.Lock()
		defer recent.Unlock()
		recent.paths = append([]*Path{path}, recent.paths[:min(len(recent.paths), mostRecent-1)]...)
	}
	return path, err
}
