package api

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"net/http"
	"path"
	"strings"
)

//go:embed web
var web embed.FS

// webTypes are our own, since a browser refuses a module that the machine's table misnames.
var webTypes = map[string]string{".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

// webRoutes serves the dashboard. Its addresses differ only after the #.
func (s *Server) webRoutes() {
	s.mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { serveWeb(w, http.StatusOK, "web/index.html") })
	s.mux.HandleFunc("GET /web/", func(w http.ResponseWriter, r *http.Request) { serveWeb(w, http.StatusOK, r.URL.Path[1:]) })
}

func serveWeb(w http.ResponseWriter, status int, name string) {
	data, err := web.ReadFile(name)
	if err != nil {
		refuse(w, http.StatusNotFound, "the dashboard has no such file")
		return
	}
	w.Header().Set("Content-Type", webTypes[path.Ext(name)]+"; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(data) // the client may have gone
}

// serveLocked tells a browser how to get a token. Without one it can load no other file,
// so the page has its style in it, and a policy that allows just that.
func serveLocked(w http.ResponseWriter) {
	const name = "web/locked.html"
	page, _ := web.ReadFile(name) // it is embedded
	_, style, _ := strings.Cut(string(page), "<style>")
	style, _, _ = strings.Cut(style, "</style>")
	sum := sha256.Sum256([]byte(style))
	w.Header().Set("Content-Security-Policy", policy+"; style-src 'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'")
	serveWeb(w, http.StatusUnauthorized, name)
}
