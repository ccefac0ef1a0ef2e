package doctor

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"tmux-ide/cmd/tmux-ide/internal/api"
)

func TestAPortPassesOnlyIfItIsTheDashboardThatHasIt(t *testing.T) {
	ours, err := api.Start(api.Options{Token: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	defer ours.Close()
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"ok": true}`)) }))
	defer other.Close()

	for port, passes := range map[int]bool{ours.Port: true, other.Listener.Addr().(*net.TCPAddr).Port: false} {
		// The check waits only a second for its answer, which a stalled machine can miss.
		check := bindable(t.Context(), port)
		for try := 1; try < 10 && !check.Pass; try++ {
			check = bindable(t.Context(), port)
		}
		if check.Pass != passes {
			t.Errorf("port %d: %+v", port, check)
		}
	}
}
