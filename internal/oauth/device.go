package oauth

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/oauth2"

	"example.org/lwe/internal/account"
)

// Device signs in with a code that the person types into a browser anywhere (RFC 8628). It calls show once, and blocks
// until the person is done, ctx ends or the code expires. The token is as for Browser.
func Device(ctx context.Context, cfg account.OAuth, show func(url, code string)) (string, error) {
	ctx, conf, err := prepare(ctx, cfg)
	switch {
	case err != nil:
		return "", err
	case issuerHost(cfg) == googleHost:
		return "", errors.New("a device code cannot open a Google mailbox, as Google does not allow the mail scope " +
			"that way; sign in through the browser, or use an app password")
	case cfg.DeviceURL == "":
		return "", fmt.Errorf("%s offers no device codes; sign in through the browser", issuerHost(cfg))
	}
	var options []oauth2.AuthCodeOption
	if cfg.ClientSecret != "" { // RFC 8628, section 3.1; x/oauth2 leaves it out of this request.
		options = append(options, oauth2.SetAuthURLParam("client_secret", cfg.ClientSecret))
	}
	grant, err := conf.DeviceAuth(ctx, options...)
	if err != nil {
		return "", explain(err)
	}
	if err := account.ValidateEndpoint(grant.VerificationURI); err != nil {
		return "", err
	}
	if grant.Expiry.IsZero() {
		grant.Expiry = time.Now().Add(personPatience)
	}
	show(grant.VerificationURI, grant.UserCode)
	issued, err := conf.DeviceAccessToken(ctx, grant)
	switch {
	case err == nil:
		return firstToken(issued)
	case !time.Now().Before(grant.Expiry):
		return "", errTooLate
	}
	return "", explain(err)
}
