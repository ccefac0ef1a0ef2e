package api

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/reconcile"
	"tmux-ide/tmux"
)

func TestRuns(t *testing.T) {
	plain := func(text string, cells int) run { return run{Text: text, Cells: cells} }
	styled := func(text string, s style) run { return run{Text: text, Cells: len(text), style: s} }
	for name, c := range map[string]struct {
		captured string
		want     [][]run
	}{
		"a style lasts across lines": {"\x1b[1;31ma\nb\x1b[22;39mc", [][]run{
			{styled("a", style{Fg: "1", Bold: true})}, {styled("b", style{Fg: "1", Bold: true}), plain("c", 1)},
		}},
		"every kind of colour": {"\x1b[92;104ma\x1b[0;38;5;3mb\x1b[38;5;196mc\x1b[0;48;2;1;2;3;4md\x1b[0;58;5;1;4:3me", [][]run{{
			styled("a", style{Fg: "10", Bg: "12"}), styled("b", style{Fg: "3"}), styled("c", style{Fg: "#ff0000"}),
			styled("d", style{Bg: "#010203", Underline: true}), styled("e", style{Underline: true}),
		}}},
		"wide characters stand alone":   {"a日本b", [][]run{{plain("a", 1), plain("日", 2), plain("本", 2), plain("b", 1)}}},
		"marks take no cell":            {"e\u0301─я", [][]run{{plain("e\u0301─я", 3)}}},
		"only spaces that show remain":  {"a  \x1b[1m \x1b[m\n\x1b[41m  \x1b[m  \n   ", [][]run{{plain("a", 1)}, {styled("  ", style{Bg: "1"})}, {}}},
		"line drawing and tabs":         {"\x0elqk\x0fq\tx", [][]run{{plain("┌─┐q    x", 9)}}},
		"a link is only its text":       {"\x1b]8;;http://example.org\x1b\\here\x1b]8;;\x1b\\", [][]run{{plain("here", 4)}}},
		"hidden text is not given away": {"a\x1b[8msecret\x1b[28mb", [][]run{{plain("a", 1), plain("      ", 6), plain("b", 1)}}},
	} {
		got, want := newEvent("", runsOf(strings.Split(c.captured, "\n"))), newEvent("", c.want)
		if diff := cmp.Diff(string(want.data), string(got.data)); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

// twoPanes is a tmux that counts its calls, so that the test can run on a clock of its own.
type twoPanes struct {
	mu    sync.Mutex
	calls int
	text  string // the last line of the second pane
}

func (f *twoPanes) Run(_ context.Context, lines ...tmux.Line) ([]tmux.Result, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.calls++
	shape := &tmux.Cell{Rect: tmux.Rect{Width: 21, Height: 2}, Children: []*tmux.Cell{
		{Rect: tmux.Rect{Width: 10, Height: 2}, Pane: "%1"}, {Rect: tmux.Rect{X: 11, Width: 10, Height: 2}, Pane: "%2"},
	}}
	var output []string
	for _, command := range lines[0] {
		switch last := command[len(command)-1]; command[0] {
		case "list-windows":
			output = append(output, fmt.Sprintf("@0 %s main", shape))
		case "display-message":
			output = append(output, strings.Fields(last)[0]+" 10 0 0 0")
		default:
			output = append(output, "top", map[string]string{"%2": f.text}[last])
		}
	}
	return []tmux.Result{{Output: output}}, nil
}

// during prints some text, and counts the calls in the time that follows.
func (f *twoPanes) during(d time.Duration, text string) int {
	f.mu.Lock()
	f.calls, f.text = 0, text
	f.mu.Unlock()
	time.Sleep(d)
	synctest.Wait()
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.calls
}

func TestScreensAreReadAsOftenAsIsWorthIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, news, pictures := &twoPanes{}, make(chan live.Snapshot, 1), make(chan picture, 10)
		running := live.Snapshot{View: &reconcile.View{SessionID: "$0"}}
		news <- running
		var keyPressed bell
		go watchScreens(t.Context(), func(*reconcile.View) tmux.Runner { return server }, news, &keyPressed, "", func(p picture) { pictures <- p })

		server.during(time.Minute, "")
		if calls := server.during(10*time.Second, ""); calls != 10 || len(pictures) != 1 {
			t.Fatalf("an idle window took %d calls in 10 s, and gave %d pictures", calls, len(pictures))
		}
		first := <-pictures

		news <- running
		if server.during(2*quickPause, "typed"); len(pictures) != 1 {
			t.Fatal("news of the project brought no picture")
		}
		const want = "event: screen\n" + `data: {"pane":"%2","width":10,"height":2,"cursor":null,"lines":{"1":[{"text":"typed","cells":5}]}}` + "\n\n"
		if got := fmt.Sprintf("%s", (<-pictures).since(first)); got != "["+want+"]" {
			t.Errorf("the change is %s", got)
		}
		if calls := server.during(idlePause, "typed"); calls < 3 {
			t.Errorf("the second after a change took only %d calls", calls)
		}

		server.during(time.Minute, "typed")
		keyPressed.ring()
		if calls := server.during(idlePause/2, "typed"); calls < 2 {
			t.Errorf("half a second after a key took only %d calls", calls)
		}

		close(news)
		synctest.Wait()
		if calls := server.during(time.Minute, "unseen"); calls != 0 {
			t.Errorf("with nobody looking there were %d calls", calls)
		}
	})
}
