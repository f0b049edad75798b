package guest

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-msgauth/dkim"
	"golang.org/x/net/publicsuffix"
)

// Resolver looks up the TXT records of a name.
type Resolver func(ctx context.Context, name string) ([]string, error)

// The results of [CheckDKIM], best first.
const (
	// Pass is a good signature of the sender's own domain, and Unaligned one of another.
	Pass      = "pass"
	Unaligned = "unaligned"
	// Unchecked means that the key could not be looked up just then.
	Unchecked = "unchecked"
	Fail      = "fail"
	None      = "none"
)

const (
	maxSignatures = 5
	dnsPatience   = 10 * time.Second
)

// CheckDKIM says whether the domain of a mail's sender vouches for it (RFC 6376), with the relaxed alignment of
// RFC 7489 section 3.1.1.
func CheckDKIM(ctx context.Context, raw []byte, from string, resolve Resolver) string {
	ctx, cancel := context.WithTimeout(ctx, dnsPatience)
	defer cancel()
	signatures, err := dkim.VerifyWithOptions(bytes.NewReader(raw), &dkim.VerifyOptions{
		MaxVerifications: maxSignatures,
		LookupTXT:        func(name string) ([]string, error) { return resolve(ctx, name) },
	})
	if err != nil && !errors.Is(err, dkim.ErrTooManySignatures) {
		return Unchecked
	}
	order := []string{Pass, Unaligned, Unchecked, Fail, None}
	best := None
	for _, signature := range signatures {
		result := Fail
		switch {
		case signature.Err == nil && organisation(signature.Domain) == organisation(from[strings.LastIndex(from, "@")+1:]):
			result = Pass
		case signature.Err == nil:
			result = Unaligned
		case dkim.IsTempFail(signature.Err):
			result = Unchecked
		}
		if slices.Index(order, result) < slices.Index(order, best) {
			best = result
		}
	}
	return best
}

func organisation(domain string) string {
	domain = strings.ToLower(domain)
	if registered, err := publicsuffix.EffectiveTLDPlusOne(domain); err == nil {
		return registered
	}
	return domain
}
