package live

import (
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"
)

// PanicPause is how long work that has panicked is left alone, so that it cannot fill the log.
const PanicPause = 5 * time.Second

// Survive logs a panic of work, and returns it as an error. Front ends share the daemon with the
// loops, which a fault in showing them must not bring down.
func Survive(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
			slog.Error(err.Error(), "stack", string(debug.Stack()))
		}
	}()
	work()
	return nil
}
