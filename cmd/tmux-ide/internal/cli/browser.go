package cli

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
)

// openBrowser does not wait for it.
func openBrowser(url string) error {
	chosen, _, _ := strings.Cut(os.Getenv("BROWSER"), ":")
	openers := []string{chosen, "wslview", "xdg-open"}
	if runtime.GOOS == "darwin" {
		openers = []string{chosen, "open"}
	}
	for _, opener := range openers {
		program, err := exec.LookPath(opener)
		if err != nil {
			continue
		}
		cmd := exec.Command(program, url)
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		return cmd.Start()
	}
	return errors.New("neither $BROWSER nor " + strings.Join(openers[1:], " or ") + " was found")
}
