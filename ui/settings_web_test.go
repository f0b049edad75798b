package ui

import (
	"net/http"
	"net/http/cookiejar"
	"testing"

	"fyne.io/fyne/v2/canvas"
	qr "github.com/piglig/go-qr"

	"example.org/lwe/ui/internal/kit"
)

func TestTheAppServesABrowserThatScannedItsCodeUntilItIsSignedOut(t *testing.T) {
	s := newOffice(t).person("ann").opensWindow()
	s.webPort = 0
	s.presses("Settings")
	whom := after[*kit.Switch](s, "Serve the to-do list", 0)
	whom.OnChanged(servesThisComputer)
	s.presses("Pair a browser…")
	link := must(qr.Decode(after[*canvas.Image](s, "Pair a browser", 0).Image))
	s.sees(link)

	browser, site := &http.Client{Jar: must(cookiejar.New(nil))}, s.servingOf(s.desk.engine).url
	answers := func(method, address string, want int) {
		t.Helper()
		response, err := browser.Do(must(http.NewRequest(method, address, nil)))
		ok(t, err)
		if response.Body.Close(); response.StatusCode != want {
			t.Fatalf("%s %s gives %s, want %d", method, address, response.Status, want)
		}
	}
	answers(http.MethodPost, link, http.StatusOK)
	s.sees("Paired: A browser")
	s.presses("Sign out")
	s.sees("Signed out: A browser")
	answers(http.MethodGet, site, http.StatusForbidden)

	whom.OnChanged(servesNobody)
	s.losesSightOf(site)
	if response, err := browser.Get(site); err == nil {
		response.Body.Close()
		t.Error("the port is still open")
	}
}
