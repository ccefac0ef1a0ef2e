// Package webtest uses the dashboard as a person would, in headless Chromium, served by the
// built program.
package webtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
)

// browser is one Chromium for all tests. Each has its own port, and so its own cookie and storage.
var browser context.Context

func TestMain(m *testing.M) { os.Exit(run(m)) }

func run(m *testing.M) int {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		// It can reach nothing but loopback.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if path, err := exec.LookPath("chromium"); err == nil { // or else chromedp looks for Chrome
		options = append(options, chromedp.ExecPath(path))
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	defer release()
	browser, _ = chromedp.NewContext(allocator)
	defer func() { _ = chromedp.Cancel(browser) }() // release ends it anyway
	if err := chromedp.Do(browser); err != nil {
		fmt.Fprintln(os.Stderr, "starting Chromium, which make test installs:", err)
		return 1
	}
	return sandbox.Main(m)
}
