package api

import (
	"crypto/rand"
	"maps"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
)

// codes stand in for the token in the address that a browser is started with, since every user
// of the machine can read a program's arguments. Each works once.
type codes struct {
	mu    sync.Mutex
	until map[string]time.Time
}

// OnceURL opens the dashboard as URL does, one time and within two minutes.
func (s *Server) OnceURL() string {
	c, code := &s.codes, rand.Text()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.until == nil {
		c.until = map[string]time.Time{}
	}
	maps.DeleteFunc(c.until, func(_ string, until time.Time) bool { return time.Now().After(until) })
	c.until[code] = time.Now().Add(2 * time.Minute)
	return address(s.Port) + "?code=" + code
}

func (s *Server) redeem(r *http.Request) bool {
	c, code := &s.codes, r.URL.Query().Get("code")
	c.mu.Lock()
	defer c.mu.Unlock()
	if !time.Now().Before(c.until[code]) {
		return false
	}
	sockets, _ := os.ReadFile("/proc/net/tcp") // only Linux has these
	sockets6, _ := os.ReadFile("/proc/net/tcp6")
	if _, port, _ := strings.Cut(r.RemoteAddr, ":"); fromStranger(string(sockets)+string(sockets6), port, s.Port, os.Getuid()) {
		return false
	}
	delete(c.until, code)
	return true
}

// fromStranger reports whether the kernel's table of sockets shows that another user has made
// a connection, who would otherwise only have to be quicker than the browser.
func fromStranger(table, from string, to, uid int) bool {
	port := func(address string) string {
		_, hex, _ := strings.Cut(address, ":")
		n, _ := strconv.ParseUint(hex, 16, 16)
		return strconv.FormatUint(n, 10)
	}
	for line := range strings.Lines(table) {
		const local, remote, owner = 1, 2, 7
		f := strings.Fields(line)
		// Root can read the token anyway, and relays the connections that come into WSL.
		if len(f) > owner && port(f[local]) == from && port(f[remote]) == strconv.Itoa(to) && f[owner] != strconv.Itoa(uid) && f[owner] != "0" {
			return true
		}
	}
	return false
}
