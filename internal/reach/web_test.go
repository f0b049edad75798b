package reach_test

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"example.org/lwe/internal/reach"
	"example.org/lwe/internal/reach/reachtest"
	"example.org/lwe/internal/sandbox"
)

// echo redirects to ?to=, and otherwise tells what it was sent.
func echo(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusTemporaryRedirect)
		return
	}
	body, _ := io.ReadAll(r.Body)
	fmt.Fprintf(w, "%s %s key=%s %s", r.Method, r.Host, r.Header.Get("X-Key"), body)
}

// granting grants the hosts, and those that begin with ! as private ones.
func granting(network *reachtest.Network, hosts ...string) *reach.Web {
	return &reach.Web{Net: network.Net(), Allowance: reach.NewAllowance(1 << 20), Admit: func(host string) (bool, error) {
		if private := slices.Contains(hosts, "!"+host); private || slices.Contains(hosts, host) {
			return private, nil
		}
		return false, &reach.Refusal{Reason: host + " is not granted"}
	}}
}

func TestNothingIsDialledBeyondTheGrantAlsoAfterARedirect(t *testing.T) {
	const front = "https://rates.example.com/?to="
	for address, want := range map[string]string{
		"https://other.example.com":                   "other.example.com is not granted",
		"https://rates.example.com:8443":              "rates.example.com:8443 is not granted",
		"https://rates.example.com@other.example.com": "other.example.com is not granted",
		"https://inside.example.com":                  "has the private address 10.0.0.7",
		"https://mixed.example.com":                   "has the private address 127.0.0.1",
		"https://link.example.com":                    "which no service may reach",
		"https://127.0.0.1":                           "127.0.0.1 is not granted",
		"http://rates.example.com":                    "only encrypted connections",
		"http://wiki.example.com":                     "only encrypted connections",
		"file:///rates.txt":                           "does not begin with https://",
	} {
		for _, redirected := range []bool{false, true} {
			network := reachtest.New(t)
			network.Serve("rates.example.com", "203.0.113.7", echo)
			network.Name("other.example.com", "203.0.113.8")
			network.Name("inside.example.com", "10.0.0.7")
			network.Name("wiki.example.com", "10.0.0.8")
			network.Name("mixed.example.com", "203.0.113.7", "127.0.0.1")
			network.Name("link.example.com", "169.254.0.7")
			web := granting(network, "rates.example.com", "inside.example.com", "mixed.example.com", "!link.example.com", "!wiki.example.com")
			request, dialled := sandbox.Request{URL: address}, []string(nil)
			if redirected {
				request.URL, dialled = front+address, []string{"203.0.113.7:443"}
			}
			_, err := web.Do(t.Context(), request)
			if !errors.As(err, new(*reach.Refusal)) || !strings.Contains(err.Error(), want) || !slices.Equal(network.Dialled(), dialled) {
				t.Errorf("%s: got %v after dialling %q, want %q", request.URL, err, network.Dialled(), want)
			}
		}
	}
}

func TestANameThatTurnsPrivateBetweenTwoHopsIsRefused(t *testing.T) {
	network := reachtest.New(t)
	network.Serve("rates.example.com", "203.0.113.7", func(w http.ResponseWriter, r *http.Request) {
		network.Name("rates.example.com", "10.0.0.7")
		echo(w, r)
	})
	_, err := granting(network, "rates.example.com").Do(t.Context(), sandbox.Request{URL: "https://rates.example.com/?to=/again"})
	if err == nil || !strings.Contains(err.Error(), "private address") || len(network.Dialled()) != 1 {
		t.Errorf("got %v after dialling %q", err, network.Dialled())
	}
}

func TestGrantedHostsAnswerAndHeadersStayWithTheFirst(t *testing.T) {
	network := reachtest.New(t)
	network.Serve("rates.example.com", "203.0.113.7", echo)
	network.Serve("wiki.example.com", "10.0.0.8", echo)
	network.Serve("here.example.com", "127.0.0.1", echo)
	network.Serve("rates.example.net", "203.0.113.9", echo)
	web := granting(network, "rates.example.com", "!wiki.example.com", "!here.example.com", "rates.example.net")
	answers := func(address, want string) {
		t.Helper()
		response, err := web.Do(t.Context(), sandbox.Request{Method: "post", URL: address, Headers: map[string]string{"x-key": "7"}, Body: []byte("hi")})
		if got := fmt.Sprint(string(response.Body), err); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
	answers("https://rates.example.com:443/?to=/v2", "key=7 hi")
	answers("https://rates.example.com/?to=https://wiki.example.com", "POST wiki.example.com key= hi")
	answers("http://here.example.com", "POST here.example.com key=7 hi")
	answers("https://rates.example.net", "certificate")
	web.Plain = true
	answers("http://wiki.example.com", "POST wiki.example.com key=7 hi")
}

func TestARequestKeepsTextOutOfItsHeadersAndWithinItsAllowance(t *testing.T) {
	network := reachtest.New(t)
	network.Serve("rates.example.com", "203.0.113.7", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/round" {
			http.Redirect(w, r, "/round", http.StatusFound)
			return
		}
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = packed.Write(make([]byte, 2<<20))
		packed.Close()
	})
	const address = "https://rates.example.com/"
	for want, request := range map[string]sandbox.Request{
		"has a line break":      {URL: address, Headers: map[string]string{"x-name": "a\r\nHost: b"}},
		"sets the header host":  {URL: address, Headers: map[string]string{"host": "other.example.com"}},
		"is not GET":            {URL: address, Method: "CONNECT"},
		"through http.escape":   {URL: address + "?q=a b"},
		"more than 5 times":     {URL: address + "round"},
		"passes the 1 MB that":  {URL: address},
		"MB that the contract ": {URL: address, Method: "PUT", Body: make([]byte, 2<<20)},
	} {
		if _, err := granting(network, "rates.example.com").Do(t.Context(), request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyAReadIsTriedAgainAndOnlyUnderItsContract(t *testing.T) {
	network := reachtest.New(t)
	var asked atomic.Int32
	network.Serve("rates.example.com", "203.0.113.7", func(w http.ResponseWriter, _ *http.Request) {
		if asked.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	for _, c := range []struct {
		method string
		retry  bool
		want   int
	}{{"GET", true, 200}, {"GET", false, 503}, {"POST", true, 503}} {
		asked.Store(0)
		web := granting(network, "rates.example.com")
		web.Retry = c.retry
		if response, err := web.Do(t.Context(), sandbox.Request{Method: c.method, URL: "https://rates.example.com"}); err != nil || response.Status != c.want {
			t.Errorf("%+v: got %d, %v", c, response.Status, err)
		}
	}
}
