package web

import (
	"bytes"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"mime/multipart"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

func TestALinkSignsOneBrowserInOnceAndSoon(t *testing.T) {
	o := newOffice(t)
	ann := o.person("ann")
	s, stop := ann.serves(Options{})
	link, late := must(Pair(ann.Engine)), must(Pair(ann.Engine))
	phone, other := newTab(t), newTab(t)
	other.opens(link.URL) // as a scanner does
	other.opens(s.URL())
	other.gets(http.StatusForbidden)
	other.opens(link.URL)

	phone.header = http.Header{"User-Agent": {"Mozilla/5.0 (iPhone; like Mac OS X) Safari/604.1"}}
	phone.opens(link.URL)
	phone.presses("Sign in")
	phone.sees("Nothing to do")
	other.presses("Sign in")
	other.sees("This link has been used")
	o.shift(11 * time.Minute)
	other.request(http.MethodPost, late.URL, "", nil)
	other.gets(http.StatusForbidden)
	if all := must(Browsers(ann.Engine)); len(all) != 1 || all[0].Name != "Safari on iPhone" {
		t.Fatalf("the browsers are %+v", all)
	}

	// It stays paired over a restart, for as long as it comes once a month.
	stop()
	s, _ = ann.serves(Options{})
	for _, visit := range []struct{ days, status int }{{29, http.StatusOK}, {29, http.StatusOK}, {31, http.StatusForbidden}} {
		o.shift(time.Duration(visit.days) * day)
		phone.opens(s.URL())
		phone.gets(visit.status)
	}
}

func TestSigningOutEndsTheSecretAndNotOnlyTheCookie(t *testing.T) {
	b := newOffice(t).person("ann").opensTab()
	cookies := b.client.Jar.Cookies(b.at)
	b.presses("Sign out")
	b.client.Jar.SetCookies(b.at, cookies)
	b.opens("/")
	b.gets(http.StatusForbidden)
}

func TestOtherSitesCanNeitherReadNorAct(t *testing.T) {
	ann := newOffice(t).person("ann")
	ann.begins(claim)
	b, page := ann.opensTab(), "/task/"+ann.firstTask()
	for _, header := range []http.Header{
		{"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}}, {"Origin": {"https://other.example"}},
		{"Host": {"other.example"}},
	} {
		b.header = nil
		b.opens(page)
		b.header = header
		if b.presses("Start"); b.response.StatusCode < 400 {
			t.Errorf("with %v, a form is taken", header)
		}
		if b.opens(page); header["Origin"] == nil && strings.Contains(b.body, "Claim your expenses") {
			t.Errorf("with %v, the task is shown", header)
		}
	}
	// An old browser says nothing of where a form comes from.
	b.header = nil
	b.opens(page)
	for n := range b.page.Descendants() {
		if attr(n, "name") == "token" {
			b.typed[n] = digest("form", "another browser's secret")
		}
	}
	b.presses("Start")
	b.gets(http.StatusForbidden)
	b.request(http.MethodPost, page, "application/x-www-form-urlencoded", strings.NewReader("do=start"))
	b.gets(http.StatusForbidden)
	if state := must(ann.Todo(lwe.ByArrival))[0].State; state != lwe.Ready {
		t.Errorf("the task is %s", state)
	}
}

func TestOnlyLoopbackIsServedWithoutTLS(t *testing.T) {
	interfaces := func() (all []net.Addr, _ error) {
		for _, ip := range []string{"127.0.0.1", "fe80::1", "172.17.0.1", "192.168.1.20"} {
			all = append(all, &net.IPNet{IP: net.ParseIP(ip), Mask: net.CIDRMask(120, 128)})
		}
		return all, nil
	}
	for options, want := range map[Options]string{
		{}:                             "127.0.0.1:8725 false http://127.0.0.1:8725/",
		{Address: "9000"}:              "127.0.0.1:9000 false http://127.0.0.1:9000/",
		{Address: "localhost:80"}:      "127.0.0.1:80 false http://127.0.0.1:80/",
		{Address: "::1"}:               "[::1]:8725 false http://[::1]:8725/",
		{Address: "0.0.0.0"}:           "0.0.0.0:8725 true https://192.168.1.20:8725/",
		{Address: ":9000"}:             ":9000 true https://192.168.1.20:9000/",
		{Address: "desk.example"}:      "desk.example:8725 true https://desk.example:8725/",
		{Certificate: "c", Key: "k"}:   "127.0.0.1:8725 true https://127.0.0.1:8725/",
		{URL: "https://desk.example"}:  "127.0.0.1:8725 false https://desk.example/",
		{URL: "http://desk.example"}:   "only over TLS",
		{URL: "https://a.example/lwe"}: "nothing after the port",
		{Address: "http://127.0.0.1"}:  "no address to listen on",
		{Certificate: "c"}:             "give both",
	} {
		p, err := options.plan(interfaces)
		if got := fmt.Sprint(p.address, " ", p.tls, " ", p.site); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %s, %v; want %s", options, got, err, want)
		}
	}
}

func TestTheHomesOwnCertificateLastsAndServesASecureCookie(t *testing.T) {
	ann := newOffice(t).person("ann")
	f, now := folderOf(ann.Engine), time.Now()
	fingerprint := func(host string, at time.Time) string {
		_, fingerprint, err := f.ownCertificate(host, at)
		ok(t, err)
		return fingerprint
	}
	if other := fingerprint("desk.example", now.AddDate(-2, 0, 7)); other == fingerprint("desk.example", now) {
		t.Error("a certificate with a week left is not renewed")
	}
	own := fingerprint("127.0.0.1", now)
	if own != fingerprint("127.0.0.1", now) {
		t.Error("the certificate is not kept")
	}
	file, roots := f.path(certificateFile), x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile(file)))
	ann.serves(Options{Certificate: file, Key: file})
	b := newTab(t)
	b.client.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	b.opens(must(Pair(ann.Engine)).URL)
	b.presses("Sign in")
	b.sees("Nothing to do")
	cookie := b.response.Request.Response.Cookies()[0]
	if !cookie.Secure || !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode ||
		own != fmt.Sprintf("% X", sha256.Sum256(b.response.TLS.PeerCertificates[0].Raw)) {
		t.Errorf("the cookie is %v, or the certificate is not %s", cookie, own)
	}
}

func TestTheFirstVersionOfTheFolderIsRead(t *testing.T) {
	f := folder(filepath.Join("testdata", "v1"))
	site, err := read[siteRecord](f, siteFile)
	made := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	if err != nil || site.URL != "https://192.168.1.20:8725/" || site.Fingerprint == "" || !f.isLive("CODE", made) {
		t.Errorf("the site is %+v, %v, or its link is not live", site, err)
	}
	if b, _ := f.browser(digest("SECRET"), made); b.Name != "Safari on iPhone" || !b.Paired.Equal(made) {
		t.Errorf("the browser is %+v", b)
	}
}

func FuzzPostedForm(f *testing.F) {
	f.Add("f.lines/#", "999999999999", "drop f.lines/0")
	f.Add("f.receipt", "server.go", "prefer 0 f.receipt")
	f.Add("f.lines/0/price", "1,5", "")
	path, _ := patterns.Load(fstest.MapFS{"path.yaml": {Data: []byte(claim)}})
	task := lwe.TaskPage{Entries: path.Begin("ann@example.org").Entries()}
	f.Fuzz(func(t *testing.T, name, text, button string) {
		var body bytes.Buffer
		parts := multipart.NewWriter(&body)
		for _, pair := range [][2]string{{"f.lines/#", "1"}, {"f.receipt/#", ""}, {name, text}, {"do", button}} {
			ok(t, parts.WriteField(pair[0], pair[1]))
		}
		ok(t, parts.Close())
		p := &posted{}
		if p.readParts(multipart.NewReader(&body, parts.Boundary()), folder(t.TempDir())) != nil || len(p.files) > 0 {
			return
		}
		if file := p.draft(task).Fields["receipt"]; file != "" {
			t.Errorf("text names the file %q", file)
		}
	})
}

func TestAFormBeyondTheLimitsLeavesNothingBehind(t *testing.T) {
	ann := newOffice(t).person("ann")
	ann.begins(review)
	_, stop := ann.serves(Options{})
	b := newTab(t)
	b.opens(must(Pair(ann.Engine)).URL)
	b.presses("Sign in")
	b.starts("Draft")
	b.chooses("Add files", slices.Repeat([]string{"a.txt", ""}, maxFiles+1)...)
	b.presses("Upload")
	b.sees("more than 200 files")
	stop() // which waits until the request has tidied up
	if left := must(os.ReadDir(folderOf(ann.Engine).path(uploads))); len(left)+len(must(ann.Task(ann.firstTask())).Files) > 0 {
		t.Errorf("%d uploads are left, or some were added", len(left))
	}
}
