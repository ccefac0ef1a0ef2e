package redact

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
)

func TestLogAttributesAreRedacted(t *testing.T) {
	var output strings.Builder
	logger := slog.New(slog.NewTextHandler(&output, &slog.HandlerOptions{ReplaceAttr: Source(nil).ReplaceAttr}))
	logger.Error("TOKEN=abc", "error", errors.New("redis://:abc@host"), "pid", 7)
	if expected := `msg="TOKEN=***" error=redis://:***@host pid=7`; !strings.Contains(output.String(), expected) {
		t.Errorf("got %q, expected %q in it", output.String(), expected)
	}
}
