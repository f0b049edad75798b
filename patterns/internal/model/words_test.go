package model_test

import (
	"strings"
	"testing"
	"time"

	"example.org/lwe/patterns/internal/model"
)

func TestAddressesAsPeoplePasteThem(t *testing.T) {
	for _, text := range []string{
		" Bob@Example.org\n", "Bob <Bob@Example.org>", `"Doe, Bob" <bob@example.org>;`, "Doe, Bob <bob@example.org>",
		"MAILTO:bob%40example.org?subject=Hi", "bob@example.org <mailto:bob@example.org>", "'bob@example.org'",
		"\u200ebob@example.org",
	} {
		if got, err := model.Address(text); got != "bob@example.org" {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "bob", "bob@", "bob smith@example.org", "bob@example..org", "ann@example.org, bob@example.org",
		"ann@example.org, Bob <bob@example.org>", "bob@example.org\r\nBcc: x", "mailto:bob@example.org%0d%0aBcc:x",
		`"a b"@example.org`, "=?utf-8?q?ann?=@example.org", strings.Repeat("b", 250) + "@example.org",
	} {
		if got, err := model.Address(text); err == nil {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func FuzzAddress(f *testing.F) {
	f.Add("Jörg <mailto:Jörg.O'Neil+x@Example.org>")
	for _, plain := range []string{"ann.lee-2@example.org", "ann@example-.org", "ann..lee@example.org", "ann@b@example.org", "ann@"} {
		f.Add(plain)
	}
	f.Fuzz(func(t *testing.T, text string) {
		address, err := model.Address(text)
		if padded, _ := model.Address(" " + text); padded != address && len(text) < 1000 {
			t.Errorf("%q gave %q, but %q after a space", text, address, padded)
		}
		if err != nil {
			return
		}
		if again, _ := model.Address(address); again != address || strings.ContainsAny(address, " \r\n\x00<>,;:\"") {
			t.Errorf("%q gave %q, then %q", text, address, again)
		}
	})
}

func TestSpansFromAFriday(t *testing.T) {
	friday := time.Date(2026, 1, 30, 23, 0, 0, 0, time.FixedZone("west", -5*60*60)) // Saturday in UTC
	for text, want := range map[string]string{
		"90s": "2026-01-30 23:01", "15m": "2026-01-30 23:15", "4h": "2026-01-31 03:00", "2d": "2026-02-01 23:00",
		"1bd": "2026-02-02 23:00", "5bd": "2026-02-06 23:00", "1w": "2026-02-06 23:00", "1mo": "2026-02-28 23:00",
		"6mo": "2026-07-30 23:00", "7y": "2033-01-30 23:00", "2 Days": "2026-02-01 23:00",
	} {
		span, err := model.ParseSpan(text)
		if got := span.After(friday).Format("2006-01-02 15:04"); err != nil || got != want {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"2": "not a length", "-1d": "not a length", "1.5h": "not a length", "5ms": "not a length", "6M": "ambiguous",
		"101y": "100 years", "99999999999999999999s": "100 years",
	} {
		if _, err := model.ParseSpan(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzSpan(f *testing.F) {
	f.Add("5 business days")
	f.Fuzz(func(t *testing.T, text string) {
		start := time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC)
		if span, err := model.ParseSpan(text); err == nil && span.After(start).Before(start) {
			t.Errorf("%q runs backwards", text)
		}
	})
}

func TestSuggestionsAreNearOrAbsent(t *testing.T) {
	known := []string{"approve", "order", "by", "end"}
	for word, want := range map[string]string{"aprove": "approve", "ORDER": "order", "odrer": "order", "pay": ""} {
		if got := model.Suggest(word, known); got != want {
			t.Errorf("%s: got %q", word, got)
		}
	}
}

func TestLabelsFromNames(t *testing.T) {
	for name, want := range map[string]string{"order_no": "Order no", "état-x": "État x", "VAT_id": "VAT id", "": ""} {
		if got := model.Humanise(name); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFindingsReadLikeACompilers(t *testing.T) {
	for want, finding := range map[string]model.Finding{
		"path.yaml:14: wrong":        {File: "path.yaml", Line: 14, Message: "wrong"},
		"path.yaml:14: warning: odd": {File: "path.yaml", Line: 14, Warning: true, Message: "odd"},
		"path.yaml: wrong":           {Message: "wrong"},
	} {
		if finding.String() != want {
			t.Errorf("got %s", finding)
		}
	}
}
