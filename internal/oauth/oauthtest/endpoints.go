package oauthtest

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"

	"example.org/lwe/internal/account"
)

type codeGrant struct{ user, challenge, redirect string }

type deviceGrant struct{ userCode, user string }

func (i *Issuer) serveDiscovery(w http.ResponseWriter, _ *http.Request) {
	cfg := i.Config()
	reply(w, http.StatusOK, object{
		"issuer": i.URL, "authorization_endpoint": cfg.AuthURL, "token_endpoint": cfg.TokenURL,
		"device_authorization_endpoint": cfg.DeviceURL, "introspection_endpoint": i.IntrospectionURL(),
		"scopes_supported": cfg.Scopes,
	})
}

// serveAuthorise insists on PKCE (RFC 7636) and on a redirect to loopback (RFC 8252).
func (i *Issuer) serveAuthorise(w http.ResponseWriter, r *http.Request) {
	grant := codeGrant{
		user:      cmp.Or(i.user, r.FormValue("login_hint")),
		challenge: r.FormValue("code_challenge"), redirect: r.FormValue("redirect_uri"),
	}
	back, err := url.Parse(grant.redirect)
	if err != nil || !(account.Server{Host: back.Hostname()}).Loopback() {
		refuse(w, "invalid_request")
		return
	}
	answer := url.Values{"state": {r.FormValue("state")}}
	switch {
	case r.FormValue("client_id") != ClientID:
		answer.Set("error", "unauthorized_client")
	case r.FormValue("response_type") != "code" || r.FormValue("code_challenge_method") != "S256":
		answer.Set("error", "invalid_request")
	case i.declining || grant.user == "":
		answer.Set("error", "access_denied")
	default:
		answer.Set("code", rand.Text())
		i.codes[answer.Get("code")] = grant
	}
	back.RawQuery = answer.Encode()
	http.Redirect(w, r, back.String(), http.StatusFound)
}

func (i *Issuer) serveDevice(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("client_id") != ClientID {
		refuse(w, "invalid_client")
		return
	}
	code, grant := rand.Text(), &deviceGrant{userCode: rand.Text()[:8]}
	i.devices[code] = grant
	reply(w, http.StatusOK, object{
		"device_code": code, "user_code": grant.userCode, "verification_uri": i.URL + "/activate",
		"expires_in": 600, "interval": 1,
	})
}

func (i *Issuer) serveToken(w http.ResponseWriter, r *http.Request) {
	user, problem := i.redeem(r)
	if user == "" {
		refuse(w, cmp.Or(problem, "invalid_grant"))
		return
	}
	access, refresh := rand.Text(), rand.Text()
	i.access[access], i.refresh[refresh] = user, user
	reply(w, http.StatusOK, object{
		"access_token": access, "refresh_token": refresh, "token_type": "Bearer", "expires_in": 3600,
	})
}

// redeem uses up a grant and returns its user, or else perhaps an error code more exact than invalid_grant.
func (i *Issuer) redeem(r *http.Request) (user, problem string) {
	if r.FormValue("client_id") != ClientID {
		return "", "invalid_client"
	}
	switch r.FormValue("grant_type") {
	case "authorization_code":
		grant := i.codes[r.FormValue("code")]
		delete(i.codes, r.FormValue("code"))
		if grant.redirect != r.FormValue("redirect_uri") ||
			grant.challenge != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
			return "", ""
		}
		return grant.user, ""
	case "refresh_token":
		if user = i.refresh[r.FormValue("refresh_token")]; user != "" {
			delete(i.refresh, r.FormValue("refresh_token"))
			i.refreshes++
		}
		return user, ""
	case "urn:ietf:params:oauth:grant-type:device_code":
		return i.redeemDevice(r.FormValue("device_code"))
	}
	return "", "unsupported_grant_type"
}

func (i *Issuer) redeemDevice(code string) (user, problem string) {
	grant, found := i.devices[code]
	switch {
	case !found:
		return "", "expired_token"
	case i.declining:
		return "", "access_denied"
	case grant.user == "":
		return "", "authorization_pending"
	}
	delete(i.devices, code)
	return grant.user, ""
}

// serveIntrospection follows RFC 7662, and also takes the token in the ways of Dovecot's modes "get" and "auth".
func (i *Issuer) serveIntrospection(w http.ResponseWriter, r *http.Request) {
	bearer := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	user := i.access[cmp.Or(r.FormValue("token"), r.FormValue("access_token"), bearer)]
	if user == "" {
		reply(w, http.StatusOK, object{"active": false})
		return
	}
	reply(w, http.StatusOK, object{"active": true, "email": user, "username": user})
}
