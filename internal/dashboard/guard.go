package dashboard

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
)

// contentSecurityPolicy lets the page load its own files and nothing else, and turns no string into markup or code.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// guard admits only the page itself, and whoever was given its address.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Referrer-Policy", "same-origin") // the address holds the token
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		secret, _, inside := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		invited := equalSecrets(secret, s.invitation)
		switch {
		case !isLoopback(r.Host):
			http.Error(w, "The dashboard answers only as 127.0.0.1 or localhost.", http.StatusForbidden)
		case isForeign(r):
			http.Error(w, "The dashboard takes no requests from other pages.", http.StatusForbidden)
		case equalSecrets(secret, s.token) && inside:
			s.invited.Store(true) // the person is in, even if no browser could be started
			http.StripPrefix("/"+s.token, next).ServeHTTP(w, r)
		case equalSecrets(secret, s.token), invited && s.invited.CompareAndSwap(false, true):
			http.Redirect(w, r, "/"+s.token+"/", http.StatusSeeOther)
		default:
			http.Error(w, "Open the whole address that `prism dashboard` printed. Each run has a new one.", http.StatusForbidden)
		}
	})
}

func equalSecrets(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

// isLoopback refuses a name that somebody has pointed at this machine. Any port will do, as ssh may forward another.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "127.0.0.1" || strings.EqualFold(name, "localhost")
}

// isForeign reports whether another page made the request. Following a link to the dashboard does not count.
func isForeign(r *http.Request) bool {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	link := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	return origin != "" && origin != "http://"+r.Host || (site == "cross-site" || site == "same-site") && !link
}
