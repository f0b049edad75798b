package oauth

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/oauth2"
)

// ErrSignInAgain means that the saved sign-in is of no more use. Other errors may pass by themselves.
var ErrSignInAgain = errors.New("sign in again")

var errTooLate = fmt.Errorf("the sign-in was not finished in time; %w", ErrSignInAgain)

// explain puts a failed request to the issuer into words. It never quotes a whole response, as x/oauth2 would.
func explain(err error) error {
	refused, ok := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case ok && refused.ErrorCode != "":
		return refusal(refused.ErrorCode, refused.ErrorDescription)
	case ok:
		return fmt.Errorf("the sign-in server answers with status %d; try again later", refused.Response.StatusCode)
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("the sign-in was stopped: %w", context.Canceled)
	}
	return fmt.Errorf("no usable answer from the sign-in server (%w); check your connection and try again", err)
}

// refusal explains the codes of RFC 6749, sections 4.1.2.1 and 5.2, RFC 8628, section 3.5, and OpenID Connect.
func refusal(code, description string) error {
	// Microsoft's descriptions go on with lines of trace ids.
	firstLine, _, _ := strings.Cut(description, "\n")
	detail := fmt.Sprintf("%.300q", strings.TrimSuffix(code+": "+strings.TrimSpace(firstLine), ": "))
	switch code {
	case "invalid_grant", "interaction_required", "login_required", "consent_required":
		return fmt.Errorf("LWE's access to the mailbox has expired or was withdrawn (%s); %w", detail, ErrSignInAgain)
	case "expired_token":
		return errTooLate
	case "access_denied", "authorization_declined":
		return fmt.Errorf("access to the mailbox was declined (%s); try again and allow it, or ask your IT "+
			"department to approve LWE", detail)
	case "invalid_client", "unauthorized_client", "invalid_scope", "invalid_request":
		return fmt.Errorf("the sign-in server does not accept LWE's registration (%s); check the client id, secret "+
			"and tenant with your IT department", detail)
	}
	return fmt.Errorf("the sign-in server refused (%s); try again later", detail)
}
