package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"syscall"
	"time"

	"tmux-ide/cmd/tmux-ide/internal/api"
	"tmux-ide/cmd/tmux-ide/internal/daemon"
)

func (s *subject) checkPort(ctx context.Context) []Check {
	if s.config == nil {
		return nil
	}
	if status, _ := daemon.Query(ctx); status.Port != 0 { // the check of the daemon reports an error
		return []Check{pass("port", "the dashboard is served on "+strconv.Itoa(status.Port)).optional()}
	}
	return []Check{bindable(ctx, *cmp.Or(s.config.Port, new(api.DefaultPort))).optional()}
}

// bindable checks the dashboard's port by listening on it for a moment.
func bindable(ctx context.Context, port int) Check {
	if port == 0 {
		return pass("port", "the dashboard takes any free one")
	}
	address := net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
	listener, err := net.Listen("tcp", address)
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno
	}
	if errors.Is(err, syscall.EADDRINUSE) && servesDashboard(ctx, address) {
		return pass("port", "a command-center, or another tmux server's daemon, serves the dashboard on "+strconv.Itoa(port))
	} else if err != nil {
		return fail("port", address+" cannot be had for the dashboard: "+err.Error(), "set dashboard.port to another")
	}
	_ = listener.Close() // it has accepted nothing
	return pass("port", address+" is free for the dashboard")
}

// servesDashboard asks the one route that needs no token, since the port may be anybody's.
func servesDashboard(ctx context.Context, address string) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/healthz", nil) // the address is sound
	response, err := http.DefaultTransport.RoundTrip(request)                                        // which follows no redirect
	if err != nil {
		return false
	}
	defer func() { _ = response.Body.Close() }()
	var health struct{ UptimeMs *int64 }
	return json.NewDecoder(io.LimitReader(response.Body, 1<<10)).Decode(&health) == nil && health.UptimeMs != nil
}
