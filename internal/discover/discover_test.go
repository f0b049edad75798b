package discover

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
)

const (
	subdomainURL = "https://autoconfig.firm.example/mail/config-v1.1.xml?emailaddress=ann%40firm.example"
	wellKnownURL = "https://firm.example/.well-known/autoconfig/mail/config-v1.1.xml"
	directoryURL = "https://ispdb.example/v1.1/"
)

// world stands in for the web and DNS, without a socket.
type world struct {
	// pages holds bodies by URL; "-> URL" redirects, and "silence" never answers.
	pages map[string]string
	mx    []*net.MX
	srv   map[string]*net.SRV
	asked []string
}

func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	w.asked = append(w.asked, r.URL.String())
	answer := httptest.NewRecorder()
	switch page := w.pages[r.URL.String()]; {
	case page == "":
		http.NotFound(answer, r)
	case page == "silence":
		<-r.Context().Done()
		return nil, r.Context().Err()
	case strings.HasPrefix(page, "-> "):
		http.Redirect(answer, r, page[3:], http.StatusFound)
	default:
		_, _ = io.WriteString(answer, page)
	}
	return answer.Result(), nil
}

func (w *world) finder() *Finder {
	return &Finder{
		HTTP: &http.Client{Transport: w}, ISPDB: directoryURL,
		LookupMX: func(context.Context, string) ([]*net.MX, error) { return w.mx, nil },
		LookupSRV: func(_ context.Context, service, _, _ string) (string, []*net.SRV, error) {
			if record := w.srv[service]; record != nil {
				return "", []*net.SRV{record}, nil
			}
			return "", nil, errors.New("no such host")
		},
	}
}

func (w *world) guesses(t *testing.T, want string) Found {
	t.Helper()
	found, err := w.finder().Find(t.Context(), "ann@firm.example")
	if err != nil || servers(found) != want || !found.Guessed || found.Source == "" {
		t.Errorf("found %+v, %v; want the guess %s", found, err, want)
	}
	return found
}

func (w *world) findsNothing(t *testing.T) {
	t.Helper()
	found, err := w.finder().Find(t.Context(), "ann@firm.example")
	if !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), "enter the IMAP and SMTP servers") {
		t.Errorf("found %+v, %v; want a request for manual entry", found, err)
	}
}

func servers(f Found) string { return f.Account.Receive.String() + " " + f.Account.Send.String() }

func offer(protocol, host string, port int, socket, more string) string {
	element := "incomingServer"
	if protocol == "smtp" {
		element = "outgoingServer"
	}
	return fmt.Sprintf(`<%s type=%q><hostname>%s</hostname><port>%d</port><socketType>%s</socketType>%s</%[1]s>`,
		element, protocol, host, port, socket, more)
}

func config(offers ...string) string {
	return `<clientConfig><emailProvider>` + strings.Join(offers, "\n") + `</emailProvider></clientConfig>`
}

func configAt(host string) string {
	return config(offer("imap", host, 993, "SSL", ""), offer("smtp", host, 587, "STARTTLS", ""))
}

func serversAt(host string) string { return "imaps://" + host + ":993 smtp://" + host + ":587" }

func TestAKnownProviderNeedsNoNetwork(t *testing.T) {
	for address, want := range map[string]string{
		"  Ann@GMail.com\n":        "imaps://imap.gmail.com:993 smtps://smtp.gmail.com:465",
		"ann@icloud.com":           "imaps://ann@imap.mail.me.com:993 smtp://smtp.mail.me.com:587",
		"ann@hotmail.co.uk":        "imaps://outlook.office365.com:993 smtp://smtp-mail.outlook.com:587",
		"ann@firm.onmicrosoft.com": "imaps://outlook.office365.com:993 smtp://smtp.office365.com:587",
	} {
		var w world
		found, err := w.finder().Find(t.Context(), address)
		if err != nil || servers(found) != want || found.Guessed || len(w.asked) > 0 {
			t.Errorf("%s: found %+v, %v after asking %q; want %s", address, found, err, w.asked, want)
		}
	}
	if found, ok := Known("ann@notgmail.com"); ok {
		t.Errorf("a look-alike is taken for %s", found.Provider)
	}
}

func TestEveryProviderMakesASoundAccount(t *testing.T) {
	for _, p := range providers {
		for domain := range strings.FieldsSeq(p.domains) {
			if domain[0] == '.' {
				domain = "firm" + domain
			}
			found, _ := Known("ann@" + domain)
			if err := found.Account.Validate(); err != nil || found.Account.Send != p.send || found.Hint == "" {
				t.Errorf("%s gives %+v, %v", domain, found, err)
			}
		}
	}
}

func TestSourcesAreTriedInOrder(t *testing.T) {
	w := world{
		pages: map[string]string{
			subdomainURL: configAt("one.example"), wellKnownURL: configAt("two.example"),
			directoryURL + "firm.example":   configAt("three.example"),
			directoryURL + "hoster.example": configAt("four.example"),
		},
		mx: []*net.MX{{Host: "mx1.eu.hoster.example."}},
		srv: map[string]*net.SRV{
			"imaps": {Target: "five.example.", Port: 993}, "submission": {Target: "five.example.", Port: 587},
		},
	}
	w.guesses(t, serversAt("one.example"))
	w.pages[subdomainURL] = "<html>Welcome!</html>"
	w.guesses(t, serversAt("two.example"))
	delete(w.pages, wellKnownURL)
	w.guesses(t, serversAt("three.example"))
	delete(w.pages, directoryURL+"firm.example")
	w.guesses(t, serversAt("four.example"))
	w.mx = nil
	w.guesses(t, serversAt("five.example"))
	w.srv["submission"].Target = "."
	w.findsNothing(t)
	if slices.ContainsFunc(w.asked, func(u string) bool { return u != subdomainURL && strings.Contains(u, "ann") }) {
		t.Errorf("the address went to a third party: %q", w.asked)
	}
}

func TestTheFirstMXNamesTheProvider(t *testing.T) {
	w := world{mx: []*net.MX{{Host: "firm-example.mail.protection.outlook.com.", Pref: 10}}}
	found := w.guesses(t, "imaps://outlook.office365.com:993 smtp://smtp.office365.com:587")
	if found.Provider != "Microsoft 365" || !found.NeedsOAuth || found.OAuthProvider != "microsoft" {
		t.Errorf("found %+v", found)
	}
	w.mx = append(w.mx, &net.MX{Host: "ASPMX.L.GOOGLE.COM.", Pref: 1})
	found = w.guesses(t, "imaps://imap.gmail.com:993 smtps://smtp.gmail.com:465")
	if found.Provider != "Google Workspace" || found.NeedsOAuth {
		t.Errorf("found %+v", found)
	}
	w.mx = append(w.mx, &net.MX{Host: "mx.notgoogle.com."})
	w.findsNothing(t)
}

func TestTheBestServerWithTLSIsChosen(t *testing.T) {
	const latin1 = `<?xml version="1.0" encoding="ISO-8859-1"?>` + "<!-- B\xfcro -->"
	w := world{pages: map[string]string{subdomainURL: latin1 + config(
		offer("pop3", "pop.example", 995, "SSL", ""),
		offer("imap", "plain.example", 143, "plain", ""),
		offer("imap", " mail.%EMAILDOMAIN%\n", 143, " starttls ", "<username>%EMAILLOCALPART%</username>"),
		offer("smtp", "out.example", 465, "SSL",
			"<username>%EMAILADDRESS%</username><authentication>OAuth2</authentication>"),
	)}}
	if found := w.guesses(t, "imap://ann@mail.firm.example:143 smtps://out.example:465"); !found.NeedsOAuth {
		t.Error("a server that takes only OAuth2 went unnoticed")
	}
}

func TestUnsafeSettingsAreNotProposed(t *testing.T) {
	for name, page := range map[string]string{
		"plain text":         strings.ReplaceAll(configAt("mail.example"), "STARTTLS", "plain"),
		"localhost":          configAt("localhost"),
		"loopback":           configAt("127.0.0.1"),
		"a user in the host": configAt("firm.example@other.example"),
		"too large":          strings.Repeat(" ", maxConfigSize) + configAt("mail.example"),
		"redirect to http":   "-> http://other.example/",
		"endless redirect":   "-> " + subdomainURL,
	} {
		t.Run(name, func(t *testing.T) {
			w := world{pages: map[string]string{subdomainURL: page, "http://other.example/": configAt("mail.example")}}
			w.findsNothing(t)
		})
	}
}

func TestASilentSiteIsPassedOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := world{pages: map[string]string{
			subdomainURL: "silence", wellKnownURL: "-> https://www.example/",
			"https://www.example/": configAt("mail.example"),
		}}
		w.guesses(t, serversAt("mail.example"))
		ctx, cancel := context.WithTimeout(t.Context(), patience/2)
		defer cancel()
		if _, err := w.finder().Find(ctx, "ann@firm.example"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a caller who gives up gets %v", err)
		}
	})
}

func TestABadAddressAsksNobody(t *testing.T) {
	for _, address := range []string{
		"", "ann", "ann@", "ann@localhost", "ann@127.0.0.1", "ann@firm.example/x", "a b@firm.example",
	} {
		var w world
		if _, err := w.finder().Find(t.Context(), address); err == nil || len(w.asked) > 0 {
			t.Errorf("%q gives %v after asking %q", address, err, w.asked)
		}
	}
}

func FuzzParseConfig(f *testing.F) {
	f.Add(configAt("mail.%EMAILDOMAIN%"))
	f.Add(config(offer("pop3", "[::1]", 995, "SSL", "<username>a&#10;b</username>"),
		offer("smtp", "a.b", 25, "plain", "")))
	f.Fuzz(func(t *testing.T, page string) {
		found, ok := parseConfig(strings.NewReader(page), mailAddress{"ann", "firm.example"}, "test")
		if a := found.Account; ok && (a.Validate() != nil || a.Receive.Loopback() || a.Send.Loopback()) {
			t.Errorf("proposed %+v", a)
		}
	})
}
