package account

import (
	"slices"
	"strings"
	"testing"
)

func TestServersAreReadAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		"imap://example.org":                       "imap://example.org:143",
		"  IMAPS://Mail.Example.ORG./ \r\n":        "imaps://mail.example.org:993",
		"pop3://example.org":                       "pop3://example.org:110",
		"pop3s://example.org":                      "pop3s://example.org:995",
		"smtp://example.org":                       "smtp://example.org:587",
		"smtps://example.org":                      "smtps://example.org:465",
		"smtp:// example.org : 25 /":               "smtp://example.org:25",
		"imaps://Ann@example.org@mail.example.org": "imaps://Ann%40example.org@mail.example.org:993",
		`imaps://OFFICE\ann@example.org`:           "imaps://OFFICE%5Cann@example.org:993",
		"imap://[::1]":                             "imap://[::1]:143",
		"imap://ann@[2001:DB8::1]:1143":            "imap://ann@[2001:db8::1]:1143",
		"imaps://büro.example":                     "imaps://xn--bro-hoa.example:993",
	} {
		if s, err := ParseServer(typed); err != nil || s.String() != want {
			t.Errorf("%q gives %q, %v; want %q", typed, s, err, want)
		}
	}
}

func TestABadServerIsExplainedWithoutRepeatingAPassword(t *testing.T) {
	for typed, want := range map[string]string{
		"":                                  "must begin with imaps://",
		"mail.example.org:993":              "must begin with imaps://",
		"ann:hunter2@example.org":           "must begin with imaps://",
		"https://example.org":               "does not know that kind",
		"imaps://ann:hunter2@example.org":   "holds a password",
		"imaps://ann:hunter2/@@example.org": "holds a password",
		"imaps://ann:hunter2":               "port must be a number",
		"imaps://":                          "no host",
		"imaps://example.org:0":             "from 1 to 65535",
		"imaps://example.org:65536":         "from 1 to 65535",
		"imaps://example.org/INBOX":         "leave that out",
		"imaps://::1":                       "in brackets",
		"imaps://mail example.org":          "is not a host",
		"imaps://mail,example.org":          "is not a host",
		"imaps://100%@example.org":          "%25",
		"imaps://ann%0D%0A@example.org":     "line break",
	} {
		_, err := ParseServer(typed)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gives %v; want %q", typed, err, want)
		}
	}
}

func FuzzParseServer(f *testing.F) {
	for _, seed := range []string{"imaps://a%40b@example.org:1/", "smtp://[fe80::1%eth0]:25", "POP3://büro.example."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		s, err := ParseServer(typed)
		if err != nil {
			return
		}
		if again, err := ParseServer(s.String()); err != nil || again != s {
			t.Errorf("%q gives %#v, which reads back as %#v, %v", typed, s, again, err)
		}
	})
}

func TestOnlyLiteralNamesAreLoopback(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost": true, "LocalHost": true, "127.0.0.1": true, "127.8.9.10": true, "::1": true,
		"localhost.example.org": false, "127.0.0.1.example.org": false, "0.0.0.0": false, "192.0.2.1": false, "": false,
	} {
		if got := (Server{Host: host}).Loopback(); got != want {
			t.Errorf("%q: loopback is %v", host, got)
		}
	}
}

func TestOnlyThreeSchemesStartWithTLS(t *testing.T) {
	for scheme, want := range map[string]bool{
		"imaps": true, "pop3s": true, "smtps": true, "imap": false, "pop3": false, "smtp": false,
	} {
		if got := (Server{Scheme: scheme}).ImplicitTLS(); got != want {
			t.Errorf("%s: implicit TLS is %v", scheme, got)
		}
	}
}

func TestTheMostExactLoginWins(t *testing.T) {
	own, shared := Account{Address: "ann@example.org"}, Account{Address: "sales@example.org", User: "ann"}
	got := []string{own.Login(Server{}), shared.Login(Server{}), shared.Login(Server{User: "relay"})}
	if want := []string{"ann@example.org", "ann", "relay"}; !slices.Equal(got, want) {
		t.Errorf("logins are %q; want %q", got, want)
	}
}

func TestEachAddressIsListedOnce(t *testing.T) {
	aliases := []string{" sales@example.org", "ANN@example.org", ""}
	got := Account{Address: "Ann@example.org", Aliases: aliases}.Addresses()
	if want := []string{"ann@example.org", "sales@example.org"}; !slices.Equal(got, want) {
		t.Errorf("addresses are %q; want %q", got, want)
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		host      string
		set, want [2]int
	}{
		{"127.0.0.1", [2]int{5, 50}, [2]int{0, 0}},
		{"smtp.gmail.com", [2]int{}, [2]int{20, 300}},
		{"SMTP.office365.com", [2]int{}, [2]int{20, 2000}},
		{"smtp.gmail.com", [2]int{0, 1500}, [2]int{20, 1500}},
		{"mail.example.org", [2]int{}, [2]int{10, 200}},
		{"mail.example.org", [2]int{60, -1}, [2]int{60, 200}},
	} {
		perMinute, perDay := Account{Send: Server{Host: c.host}, PerMinute: c.set[0], PerDay: c.set[1]}.Limits()
		if got := [2]int{perMinute, perDay}; got != c.want {
			t.Errorf("%s with %v set has limits %v; want %v", c.host, c.set, got, c.want)
		}
	}
}

func TestValidateNamesWhatIsWrong(t *testing.T) {
	sound := func() Account {
		return Account{
			Address: "ann@example.org",
			Receive: Server{Scheme: "imaps", Host: "example.org", Port: 993},
			Send:    Server{Scheme: "smtp", Host: "example.org", Port: 587},
			OAuth:   &OAuth{ClientID: "id", AuthURL: "https://example.org/a", TokenURL: "http://127.0.0.1:8/t"},
		}
	}
	if err := sound().Validate(); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(*Account){
		`"ann" is not a mail address`: func(a *Account) { a.Address = "ann" },
		`"Bo <bo@example.org>" is`:    func(a *Account) { a.Aliases = []string{"Bo <bo@example.org>"} },
		"at most 254":                 func(a *Account) { a.Address = strings.Repeat("a", 250) + "@example.org" },
		"line break":                  func(a *Account) { a.User = "ann\r\nQUIT" },
		"server for receiving":        func(a *Account) { a.Receive = a.Send },
		"server for sending":          func(a *Account) { a.Send = Server{} },
		"sending mail: the server's":  func(a *Account) { a.Send.Port = 0 },
		"cannot be negative":          func(a *Account) { a.PerDay = -1 },
		"holds no certificate":        func(a *Account) { a.CA = "hello" },
		"needs a client id":           func(a *Account) { a.OAuth.ClientID = "" },
		"must begin with https://":    func(a *Account) { a.OAuth.DeviceURL = "http://example.org/d" },
	} {
		a := sound()
		spoil(&a)
		if err := a.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}
