package webtest

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

const bot = `while tmux-ide agent report idle && read -r line; do tmux-ide agent report working; echo "heard $line"; done`

func TestScreensAndSending(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Write("bot.sh", bot)
	s.Write("sample.txt", "\x1b[31mred\x1b[m \x1b[48;2;1;2;3mdeep\x1b[m "+markup+"\n日本語é\x1b[1m|\x1b[m\nabcdefg\x1b[1m|\x1b[m\n")
	s.Launch(`name: shop
rows: [{panes: [{title: Shell}, {title: Bot, role: teammate, command: sh bot.sh}]}]
windows: [{name: more, rows: [{panes: [{title: Far, command: echo far away}]}]}]
`)
	p := open(s, "/shop/panes")

	p.say("[aria-label='Type into Shell']", "cat sample.txt")
	p.awaitAsText("[aria-label='Screen of Shell']")
	p.await(".screen", "abcdefg|")
	const style = `getComputedStyle($$(".line span").find((run) => run.textContent === %s))`
	p.until(style+`.color === "rgb(247, 118, 142)"`, "red")
	p.until(style+`.backgroundColor === "rgb(1, 2, 3)"`, "deep")
	bars := eval[[]float64](p, `$$(".line .bold").filter((run) => run.textContent === "|").map((run) => run.getBoundingClientRect().x)`)
	if len(bars) != 2 || max(bars[0]-bars[1], bars[1]-bars[0]) > 0.5 {
		t.Errorf("after wide and narrow characters, the bars are at %v", bars)
	}

	p.await("[aria-label=Bot] .badge", "idle")
	p.say("[aria-label='Message Bot']", "hello there")
	p.await("[aria-label='Screen of Bot']", "heard hello there")

	p.click("[aria-label='Enlarge Bot']", "")
	p.do(chromedp.Reload())
	p.await(".zoomed .screen", "heard hello there")
	p.click(".windows a", "more")
	p.await("[aria-label='Screen of Far']", "far away")

	// A pane made by hand comes, and goes.
	made := s.Tmux("split-window", "-t", s.Pane("Far").ID, "-P", "-F", "#{pane_id}", "echo by hand; cat")
	p.await(".screen", "by hand")
	s.Tmux("kill-pane", "-t", made)
	p.until(`$$(".pane").length === 1`)
	s.IDE("stop")
	p.await(".empty", "not running")
}

func TestADialogIsAnsweredWithKeys(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Write("bot.sh", `tmux-ide agent report blocked; read -r keys; echo "got $keys." | cat -v; `+bot)
	s.Launch("name: shop\nrows: [{panes: [{title: Other, command: cat}, {title: Bot, role: teammate, command: sh bot.sh}]}]\n")
	p := open(s, "/shop/panes")
	p.await("[aria-label=Bot] .badge", "blocked")
	p.awaitGone("[aria-label=Other] .keypad")
	s.Tmux("set-option", "-w", "-t", s.Pane("Bot").ID, "synchronize-panes", "on")
	s.Tmux("copy-mode", "-t", s.Pane("Bot").ID)

	p.click(".keypad [aria-label=Down]", "")
	p.clickAgain(".keypad [aria-label=Down]")
	p.click(".keypad button", "2")
	p.clickAgain(".keypad :last-child") // which must not answer
	p.click(".keypad button", "y")
	p.click(".keypad button", "Enter")
	p.await("[aria-label='Screen of Bot']", "got ^[[B^[[B2y.")
	p.awaitGone(".keypad")
	if shown := strings.TrimSpace(s.Screen(s.Pane("Other").ID)); shown != "" {
		t.Errorf("the other pane has got %q", shown)
	}

	api := s.Serve()
	for _, body := range []string{`{}`, `{"key": "y"}`, `{"paneId": "Bot", "key": "ls"}`, `{"paneId": "Bot", "key": "y", "text": ""}`} {
		if answer := api.Try("POST /api/project/shop/inject", body); answer.Status != http.StatusBadRequest {
			t.Errorf("%s got %+v", body, answer)
		}
	}

	s.Tmux("set-option", "-w", "-t", s.Pane("Bot").ID, "synchronize-panes", "off")
	p.click("[aria-label='Enlarge Other']", "")
	p.look("keys")
	p.click(".keypad button", "Ctrl-C")
	p.await("[aria-label='Screen of Other']", "^C")
}

func TestAnAgentOnAnotherMachine(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	redis := s.StartRedis()
	s.Setenv("REDIS_URL", "redis://"+redis.Addr)
	s.Write("ide.yml", `name: shop
rows: [{panes: [{title: Bot, role: teammate, command: sh bot.sh}]}]
orchestrator: {enabled: true}
fleet: {redis: $REDIS_URL}
`)
	s.Write("bot.sh", bot)
	s.Run("sh", "-c", "git init -q && git add . && git commit -qm Start && git remote add origin .")
	s.IDE("--detach")
	worker := redis.Clone(s.Dir)
	worker.IDE("join", "--detach", "--name", "attic")

	p := open(s, "/shop/panes")
	p.await(".remote .host", "attic")
	p.await(".remote .badge", "idle")
	p.awaitGone(".remote .screen")
	p.say(".remote textarea", "hello up there")
	worker.AwaitScreen(worker.Pane("Bot").ID, "heard hello up there")
	p.look("remote")
}

func TestAnAdoptedSessionHasNoTasks(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Tmux("new-session", "-d", "-s", "my work/2", "cat")
	s.IDE("adopt", "my work/2")
	p := open(s, "/")
	p.click(".project h2 a", "my work/2")
	p.say(".composer textarea", "an echo")
	p.await(".screen", "an echo")
	if tabs := eval[string](p, `$$(".tabs .label").map((tab) => tab.textContent).join(" ")`); tabs != "Panes Plan Events" {
		t.Errorf("its views are %s", tabs)
	}
}
