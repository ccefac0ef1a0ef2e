package job

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func run(t *testing.T, s Shell) Result {
	s.Timeout = time.Minute
	return s.Run(t.Context(), os.Environ())
}

func TestOutputIsPlainAndBounded(t *testing.T) {
	result := run(t, Shell{Command: `printf '\033[31mfirst\033[0m\r\n\377\0'; seq 100000; echo last >&2; exit 3`})
	text := result.String()
	if !strings.HasPrefix(text, "exit status 3, in ") || !strings.HasPrefix(result.Output, "first\n\uFFFD1\n2\n") ||
		!strings.Contains(text, " bytes are left out]") || !strings.HasSuffix(text, "100000\nlast") || len(text) > 5000 {
		t.Errorf("got %q", text)
	}
}

func TestJobHasNoInput(t *testing.T) {
	if result := run(t, Shell{Command: `cat; true & wait; echo "$WORD"`, Env: map[string]string{"WORD": "$(x)\ny"}}); result.Failure != "" || result.Output != "$(x)\ny" {
		t.Errorf("got %+v", result)
	}
}

func TestMissingFolderIsAFailure(t *testing.T) {
	if result := run(t, Shell{Command: "true", Dir: filepath.Join(t.TempDir(), "gone")}); !strings.Contains(result.Failure, "no such file") {
		t.Errorf("got %+v", result)
	}
}

// The child holds a FIFO open, so reading that ends when the child does.
func TestWhatIsLeftRunning(t *testing.T) {
	const child = `mkfifo go said; exec 4<>go 5<>said; (read -r _ <&4; echo noise; echo alive >&5) &`
	for lingers, want := range map[bool]string{true: "alive", false: ""} {
		dir := t.TempDir()
		if result := run(t, Shell{Command: child, Dir: dir, Lingers: lingers}); result.Failure != "" {
			t.Fatalf("got %+v", result)
		}
		// With a writer of its own at first, since opening a FIFO that has none would block.
		result := run(t, Shell{Command: `exec 4<>go 5<>said 6<said 5>&-; echo >&4; cat <&6`, Dir: dir})
		if result.Failure != "" || result.Output != want {
			t.Errorf("lingers is %v: got %+v", lingers, result)
		}
	}
}
