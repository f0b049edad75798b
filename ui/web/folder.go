package web

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/lwe"
)

// folder is where a home keeps what concerns browsers. Each link and each browser has a file of its own, named by the
// hash of its secret, so that processes need no lock and a copy of the home signs nobody in.
type folder string

// version is that of the records in the folder.
const version = 1

const (
	siteFile = "site.json"
	links    = "links"
	browsers = "browsers"
	uploads  = "uploads"
)

// siteRecord is where the list was last served.
type siteRecord struct {
	Version     int    `json:"version"`
	URL         string `json:"url"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

// grant is a pairing link or a paired browser. A browser's last visit is its file's time.
type grant struct {
	Version int       `json:"version"`
	Made    time.Time `json:"made"`
	Name    string    `json:"name,omitempty"`
}

type record interface{ siteRecord | grant }

func folderOf(engine *lwe.Engine) folder {
	home, err := filepath.Abs(engine.Home())
	if err != nil {
		home = engine.Home()
	}
	return folder(filepath.Join(home, "web"))
}

func (f folder) path(names ...string) string {
	return filepath.Join(string(f), filepath.Join(names...))
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}

func (f folder) put(name string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(f.path(name), content, 0o600)
}

func write[R record](f folder, name string, r R) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return f.put(name, bytes.NewReader(append(data, '\n')))
}

func read[R record](f folder, name string) (r R, err error) {
	data, err := os.ReadFile(f.path(name))
	if err != nil {
		return r, err
	}
	var head struct{ Version int }
	if json.Unmarshal(data, &head) == nil && head.Version > version {
		return r, fmt.Errorf("%s was written by a newer LWE; update LWE", f.path(name))
	}
	return r, json.Unmarshal(data, &r)
}

// sweep removes links and browsers that have run out, and uploads that no task has used. It tries again next time.
func (f folder) sweep(now time.Time) {
	for kind, life := range map[string]time.Duration{links: day, browsers: browserLife, uploads: uploadLife} {
		entries, _ := os.ReadDir(f.path(kind))
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > life {
				_ = os.RemoveAll(f.path(kind, entry.Name()))
			}
		}
	}
}
