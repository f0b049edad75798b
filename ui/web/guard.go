package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"
)

const policy = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; " +
	"form-action 'self'; frame-ancestors 'none'; base-uri 'none'"

// guarded keeps other sites from reading, framing or posting to anything.
func (s *Server) guarded(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY",
			"Referrer-Policy": "same-origin", "Cache-Control": "no-store",
			"Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin",
		} {
			w.Header().Set(name, value)
		}
		switch {
		case !s.isOwnName(r.Host):
			http.Error(w, "LWE is not served under this name. To allow it, give it to lwe agent as --web-url.",
				http.StatusMisdirectedRequest)
		case origins.Check(r) != nil:
			s.plainPage(w, http.StatusForbidden, door{Title: "Refused", Text: "That request came from another site, so nothing was done."})
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isOwnName refuses the names that another site could point at this computer, to pass as its origin.
func (s *Server) isOwnName(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	_, err := netip.ParseAddr(name)
	return err == nil || isLoopback(name) || strings.EqualFold(name, s.site.Hostname())
}

// cookie is named after the home, since browsers do not tell the ports of one host apart.
func (s *Server) cookie(secret string) *http.Cookie {
	c := &http.Cookie{
		Name: "lwe-" + digest(string(s.folder))[:shortID], Value: secret, Path: "/", MaxAge: int(400 * day / time.Second),
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: s.site.Scheme == "https",
	}
	if c.Secure {
		c.Name = "__Host-" + c.Name
	}
	return c
}

// door is a page for a browser that is not let in.
type door struct {
	Title, Text string
	// Pair shows the button that pairs, Advise how to get a link, and Enter a link to the list.
	Pair, Advise, Enter bool
}

// offerPairing changes nothing, because scanners and previews open links too.
func (s *Server) offerPairing(w http.ResponseWriter, r *http.Request) {
	if !s.folder.isLive(r.PathValue("code"), s.engine.Now()) {
		s.refusePairing(w, errSpentLink)
		return
	}
	s.plainPage(w, http.StatusOK, door{Title: "Sign in to LWE", Pair: true,
		Text: "This browser will be able to read your tasks and complete them in your name. Use it only on a device of your own."})
}

func (s *Server) refusePairing(w http.ResponseWriter, why error) {
	s.plainPage(w, http.StatusForbidden, door{Title: "Not signed in", Text: sentence(why.Error()) + ".", Advise: true, Enter: true})
}

func (s *Server) pair(w http.ResponseWriter, r *http.Request) {
	secret, err := s.folder.redeem(r.PathValue("code"), browserName(r.UserAgent()), s.engine.Now())
	if err != nil {
		s.refusePairing(w, err)
		return
	}
	if old, err := r.Cookie(s.cookie("").Name); err == nil {
		_ = os.Remove(s.folder.path(browsers, digest(old.Value))) // it may have run out already
	}
	http.SetCookie(w, s.cookie(secret))
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

// paired serves a page to a paired browser, if the person asked for it on one of these pages or typed its address.
// Even showing a task is an act: it opens a stranger's document.
func (s *Server) paired(page func(*visit) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if from := r.Header.Get("Sec-Fetch-Site"); from == "cross-site" || from == "same-site" {
			s.plainPage(w, http.StatusForbidden, door{Title: "LWE", Enter: true, Text: "Another site has sent you here."})
			return
		}
		if strings.Contains(r.Header.Get("Sec-Purpose"), "prefetch") {
			w.WriteHeader(http.StatusServiceUnavailable) // browsers keep no such answer, and ask again on a click
			return
		}
		cookie, err := r.Cookie(s.cookie("").Name)
		if err != nil || !s.folder.admit(cookie.Value, s.engine.Now()) {
			s.plainPage(w, http.StatusForbidden, door{Title: "Not signed in", Text: "This browser is not paired with LWE.", Advise: true})
			return
		}
		v := &visit{Server: s, w: w, r: r, secret: cookie.Value, posted: &posted{}}
		defer v.posted.discard()
		if r.Method == http.MethodPost {
			err = v.posted.read(w, r, v.token(), s.folder)
			s.working.Lock()
			defer s.working.Unlock()
			if busy := s.running(); busy != nil && err == nil && strings.HasPrefix(r.URL.Path, "/task/") {
				err = fmt.Errorf("nothing was done, because a service is still at work in %q; open that task to answer or cancel it", busy.title)
			}
		}
		if err == nil {
			err = page(v)
		}
		switch {
		case errors.Is(err, errToken):
			v.fail(http.StatusForbidden, err)
		case err != nil && r.Method == http.MethodPost:
			v.fail(http.StatusBadRequest, err)
		case err != nil:
			v.fail(http.StatusNotFound, err)
		}
	})
}

func (v *visit) leave() error {
	if err := os.Remove(v.folder.path(browsers, digest(v.secret))); err != nil {
		return err
	}
	gone := v.cookie("")
	gone.MaxAge = -1
	http.SetCookie(v.w, gone)
	return v.goTo("/")
}
