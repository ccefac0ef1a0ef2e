package api

import (
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// maxBody is the most that a request may carry: a message or a task of the largest size, escaped.
const maxBody = 2 << 20

// policy lets a page run only the files that we serve, and keeps it out of frames.
const policy = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// guard stands before every route. The Host rules out a name that an attacker has pointed at
// loopback, the Origin any other page, also one on another port, and the token any other
// user of the machine.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		// Any port, since a tunnel may arrive from another.
		host := (&url.URL{Host: r.Host}).Hostname()
		origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
		opening := r.Method == http.MethodGet && r.URL.Path == "/"
		switch {
		case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, strings.ToLower(host)):
			refuse(w, http.StatusForbidden, "this server answers only to 127.0.0.1 and localhost")
		case origin != "" && origin != "http://"+r.Host, !opening && (site == "cross-site" || site == "same-site"):
			refuse(w, http.StatusForbidden, "other pages may not use this server")
		case opening && (s.matches(r.URL.Query().Get("token")) || s.redeem(r)):
			http.SetCookie(w, &http.Cookie{Name: s.cookieName(), Value: s.Token, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, MaxAge: 30 * 24 * 3600})
			http.Redirect(w, r, "/", http.StatusSeeOther) // so that the token leaves the address bar
		case r.URL.Path != "/health" && r.URL.Path != "/healthz" && !s.admits(r):
			header.Set("WWW-Authenticate", "Bearer")
			if opening && strings.Contains(r.Header.Get("Accept"), "text/html") {
				serveLocked(w)
				return
			}
			refuse(w, http.StatusUnauthorized, "a token is needed: tmux-ide dashboard opens this page with it, and with --json prints it")
		case r.ContentLength > maxBody:
			refuse(w, http.StatusRequestEntityTooLarge, "the body is over 2 MiB")
		default:
			// Every body is JSON, whatever curl -d calls it.
			r.Header.Set("Content-Type", "application/json")
			r.Body = http.MaxBytesReader(w, r.Body, maxBody)
			next.ServeHTTP(w, r)
		}
	})
}

// cookieName has the port, as browsers keep one jar for all the ports of a host.
func (s *Server) cookieName() string { return "tmux-ide-" + strconv.Itoa(s.Port) }

func (s *Server) matches(token string) bool {
	return token != "" && subtle.ConstantTimeCompare([]byte(token), []byte(s.Token)) == 1
}

func (s *Server) admits(r *http.Request) bool {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.matches(token)
	}
	return slices.ContainsFunc(r.CookiesNamed(s.cookieName()), func(c *http.Cookie) bool { return s.matches(c.Value) })
}

// refuse answers outside the typed routes, in their form.
func refuse(w http.ResponseWriter, status int, message string) {
	writeProblem(w, newProblem(status, message))
}

// fail does that for an error of the store or the loop.
func fail(w http.ResponseWriter, err error) { writeProblem(w, problemOf(err)) }

func writeProblem(w http.ResponseWriter, p huma.StatusError) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(p.GetStatus())
	_ = json.NewEncoder(w).Encode(p) // the client may have gone
}
