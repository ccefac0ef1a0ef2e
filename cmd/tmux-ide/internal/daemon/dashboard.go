package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/cmd/tmux-ide/internal/api"
	"tmux-ide/reconcile/rpc"
	"tmux-ide/schema/state"
)

// Dashboard is where the daemon serves HTTP. It does so only once someone has asked, and
// from then on after each restart too.
type Dashboard struct {
	URL   string `json:"url"`
	Port  int    `json:"port"`
	Token string `json:"token"`
	PID   int    `json:"pid"`

	Opening `json:"-"`
}

// Opening is the daemon's answer to a Wish.
type Opening struct {
	Taken   int    `json:"taken,omitempty"`   // the port that could not be had
	OnceURL string `json:"onceUrl,omitempty"` // for a browser's arguments
}

// Wish is what the dashboard has been asked for.
type Wish struct {
	Port  int      `json:"port"`
	Roots []string `json:"roots"`
	// Firm moves a dashboard that is up on another port.
	Firm bool `json:"firm,omitempty"`
}

func wishFile() string  { return filepath.Join(Dir(), "dashboard.json") }
func tokenFile() string { return filepath.Join(Dir(), "token") }

// Token outlives the daemon, so that a page which is left open keeps working.
func Token() (string, error) {
	if token := KeptToken(); token != "" {
		return token, nil
	}
	token := rand.Text()
	return token, errors.Join(os.MkdirAll(Dir(), 0o700), state.WriteFile(tokenFile(), []byte(token)))
}

// KeptToken is empty once it has been discarded.
func KeptToken() string {
	token, _ := os.ReadFile(tokenFile()) // one that cannot be read is of no use either
	return strings.TrimSpace(string(token))
}

// OpenDashboard has the daemon serve it, starting that if need be.
func OpenDashboard(ctx context.Context, wish Wish) (Dashboard, error) {
	if err := Refresh(ctx); err != nil {
		return Dashboard{}, err
	}
	if _, err := Ensure(ctx); err != nil {
		return Dashboard{}, err
	}
	status, err := rpc.Call[request, Status](ctx, Dir(), request{Op: opDashboard, Wish: &wish})
	if err != nil {
		return Dashboard{}, err
	}
	token, err := Token()
	return Dashboard{api.URL(status.Port, token), status.Port, token, *status.PID, status.Opening}, err
}

// CloseDashboard stops serving it, and makes the token worthless.
func CloseDashboard(ctx context.Context) error {
	for _, file := range []string{wishFile(), tokenFile()} {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if _, err := call(ctx, opDashboard); !errors.Is(err, rpc.ErrGone) {
		return err
	}
	return nil
}

// keptWish is nil if there is none.
func keptWish() *Wish { return state.ReadJSON[*Wish](wishFile()) }

// serveDashboard starts it, adds to it or, with no wish, closes it. One that is up is left so
// where possible, since pages and chats depend on it.
func (d *daemon) serveDashboard(wish *Wish) (opening Opening, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if wish == nil {
		d.closeDashboard()
		return opening, nil
	}
	if kept := keptWish(); kept != nil {
		if wish.Roots = slices.Compact(slices.Sorted(slices.Values(append(wish.Roots, kept.Roots...)))); !wish.Firm {
			wish.Port = kept.Port
		}
	}
	token, err := Token()
	if err != nil {
		return opening, err
	}
	if up := d.dashboard; up != nil && (token != up.Token || wish.Port != 0 && wish.Port != up.Port && api.Free(wish.Port)) {
		d.closeDashboard()
	}
	if d.dashboard == nil {
		if d.dashboard, err = api.Start(api.Options{Port: wish.Port, Token: token, Version: d.version}); err != nil {
			return opening, err
		}
	}
	d.dashboard.Include(wish.Roots...)
	if opening.OnceURL = d.dashboard.OnceURL(); wish.Port != 0 && wish.Port != d.dashboard.Port {
		opening.Taken = wish.Port
		slog.Warn("the dashboard's port is taken", "wanted", wish.Port, "port", d.dashboard.Port)
	}
	return opening, state.WriteJSON(wishFile(), Wish{Port: d.dashboard.Port, Roots: wish.Roots})
}

func (d *daemon) closeDashboard() {
	if d.dashboard != nil {
		d.dashboard.Close()
		d.dashboard = nil
	}
}
