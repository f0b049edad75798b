package web

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	qr "github.com/piglig/go-qr"

	"example.org/lwe/lwe"
)

const (
	linkLife = 10 * time.Minute
	// browserLife is how long a browser stays paired without a visit.
	browserLife = 30 * day
	shortID     = 8
)

// Link signs one browser in, once.
type Link struct {
	URL     string    `json:"url"`
	Expires time.Time `json:"expires"`
	// Fingerprint is the SHA-256 of the certificate, if LWE made it: the browser will warn of it, and show this.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Pair makes a link to the to-do list where this or another process serves it.
func Pair(engine *lwe.Engine) (Link, error) {
	f, code, now := folderOf(engine), rand.Text(), engine.Now()
	site, err := read[siteRecord](f, siteFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Link{}, errors.New("this home has never served browsers; start with: lwe agent --web")
	} else if err != nil {
		return Link{}, err
	}
	if err := write(f, filepath.Join(links, digest(code)), grant{Version: version, Made: now}); err != nil {
		return Link{}, err
	}
	return Link{URL: site.URL + "pair/" + code, Expires: now.Add(linkLife), Fingerprint: site.Fingerprint}, nil
}

// QR returns the link as the rows of a QR code with its margin. True is dark.
func (l Link) QR() ([][]bool, error) {
	const margin = 4
	code, err := qr.EncodeText(l.URL, qr.Medium)
	if err != nil {
		return nil, fmt.Errorf("the link does not fit into a QR code: %w", err)
	}
	rows := make([][]bool, code.Size()+2*margin)
	for y := range rows {
		rows[y] = make([]bool, len(rows))
		for x := range rows[y] {
			rows[y][x] = code.Module(x-margin, y-margin)
		}
	}
	return rows, nil
}

func (f folder) isLive(code string, now time.Time) bool {
	link, err := read[grant](f, filepath.Join(links, digest(code)))
	return err == nil && now.Sub(link.Made).Abs() <= linkLife
}

var errSpentLink = errors.New("this link has been used, or is more than ten minutes old")

// redeem turns a link's code into a browser's secret. Of two who try at once, only one can remove the link's file.
func (f folder) redeem(code, name string, now time.Time) (secret string, err error) {
	if !f.isLive(code, now) || os.Remove(f.path(links, digest(code))) != nil {
		return "", errSpentLink
	}
	secret = rand.Text()
	file := filepath.Join(browsers, digest(secret))
	if err := write(f, file, grant{Version: version, Made: now, Name: name}); err != nil {
		return "", err
	}
	return secret, os.Chtimes(f.path(file), now, now)
}

// browser returns a browser that is still paired, by the hash of its secret.
func (f folder) browser(hash string, now time.Time) (b Browser, paired bool) {
	g, err := read[grant](f, filepath.Join(browsers, hash))
	info, statErr := os.Stat(f.path(browsers, hash))
	if err != nil || statErr != nil || len(hash) < shortID || now.Sub(info.ModTime()) > browserLife {
		return b, false
	}
	return Browser{ID: strings.ToUpper(hash[:shortID]), Name: g.Name, Paired: g.Made, Seen: info.ModTime(), hash: hash}, true
}

// admit reports whether a secret is a paired browser's, and notes its visit.
func (f folder) admit(secret string, now time.Time) bool {
	b, paired := f.browser(digest(secret), now)
	if paired && now.Sub(b.Seen) > time.Minute {
		_ = os.Chtimes(f.path(browsers, b.hash), now, now) // at worst it has to be paired again sooner
	}
	return paired
}

// Browser is one that is signed in.
type Browser struct {
	ID string `json:"id"`
	// Name is what it says it is, such as "Safari on iPhone".
	Name   string    `json:"name"`
	Paired time.Time `json:"paired"`
	Seen   time.Time `json:"seen"`

	hash string
}

// Browsers returns those that are signed in to a home, the first paired first.
func Browsers(engine *lwe.Engine) ([]Browser, error) {
	f, all := folderOf(engine), []Browser{}
	entries, err := os.ReadDir(f.path(browsers))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if b, paired := f.browser(entry.Name(), engine.Now()); paired {
			all = append(all, b)
		}
	}
	slices.SortFunc(all, func(a, b Browser) int { return a.Paired.Compare(b.Paired) })
	return all, nil
}

// Unpair signs out the browser whose id starts so, with effect from its next request, and returns it.
func Unpair(engine *lwe.Engine, id string) (Browser, error) {
	all, err := Browsers(engine)
	if err != nil {
		return Browser{}, err
	}
	found := slices.DeleteFunc(all, func(b Browser) bool { return id == "" || !strings.HasPrefix(b.ID, strings.ToUpper(id)) })
	if len(found) != 1 {
		return Browser{}, fmt.Errorf("%q is not the id of one paired browser; list them with: lwe web", id)
	}
	return found[0], os.Remove(folderOf(engine).path(browsers, found[0].hash))
}

// browserName makes a few words of a User-Agent header, none of which are the header's own.
func browserName(agent string) string {
	first := func(otherwise string, marks ...string) string {
		for pair := range slices.Chunk(marks, 2) {
			if strings.Contains(agent, pair[0]) {
				return pair[1]
			}
		}
		return otherwise
	}
	return first("A browser", "Edg", "Edge", "Firefox", "Firefox", "FxiOS", "Firefox", "Chrom", "Chrome", "CriOS", "Chrome", "Safari", "Safari") +
		first("", "iPhone", " on iPhone", "iPad", " on iPad", "Android", " on Android", "Windows", " on Windows",
			"Mac", " on macOS", "Linux", " on Linux")
}
