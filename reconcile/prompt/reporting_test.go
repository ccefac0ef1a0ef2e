package prompt

import "testing"

func TestOnlyReports(t *testing.T) {
	for command, want := range map[string]bool{
		`tmux-ide task done 001`: true,
		"tmux-ide task done 001 --proof \"12 pass; it's \\\"ok\\\"\"\n": true,
		`tmux-ide task fail 001 --reason='no $HOME & no | luck'`:        true,
		`tmux-ide dispatch 7 --json`:                                    true,

		`tmux-ide`:                                  false,
		`tmux-ide send Shell reboot`:                false,
		`tmux-ide spawn x --command reboot`:         false,
		`tmux-ide task create x`:                    false,
		`tmux-ide-x task done 1`:                    false,
		`./tmux-ide task done 1`:                    false,
		`tmux-ide task done 1 && touch x`:           false,
		`tmux-ide task done 1; touch x`:             false,
		"tmux-ide task done 1\ntouch x":             false,
		`tmux-ide task done 1 &`:                    false,
		`tmux-ide task list | sh`:                   false,
		`tmux-ide task list > ~/.bashrc`:            false,
		`tmux-ide task done "$(touch x)"`:           false,
		"tmux-ide task done \"`touch x`\"":          false,
		`tmux-ide task done <(touch x)`:             false,
		`tmux-ide task done 1 --proof $SECRET`:      false,
		`tmux-ide task done *`:                      false,
		`tmux-ide task done =ls`:                    false,
		`tmux-ide task done 1 # $(touch x)`:         false,
		`tmux-ide task done 'a\'' ; touch x ; #'`:   false,
		`LD_PRELOAD=x.so tmux-ide task done 1`:      false,
		`tmux-ide task done 1 --proof "unfinished`:  false,
		`tmux-ide "$(touch x)" task done 1`:         false,
		`tmux-ide task done 1 --proof $'\x3b true'`: false,
	} {
		if got := OnlyReports(command); got != want {
			t.Errorf("OnlyReports(%q) = %v", command, got)
		}
	}
}

func TestPushingIsNoReport(t *testing.T) {
	for flag, pushes := range map[string]bool{
		"--pr": true, "--pr=true": true, `'--p'"r"`: true, "--p\\\nr": true, "\"--p\\\nr\"": true,
		"--proof=x": false, "\\\n --proof x": false,
	} {
		if command := "tmux-ide task done 1 " + flag; OnlyReports(command) == pushes {
			t.Errorf("OnlyReports(%q) = %v", command, pushes)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"plain":               "plain",
		"!rm x":               "Message: !rm x",
		"\n /exit":            "Message: \n /exit",
		`line \`:              `line \ `,
		"a\r\nb\x03\x1b[2J\n": "a\nb␛[2J",
	} {
		if got := Inert(Typable(text), false); got != want {
			t.Errorf("%q is typed as %q, want %q", text, got, want)
		}
	}
}
