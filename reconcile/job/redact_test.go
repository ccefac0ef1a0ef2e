package job

import (
	"context"
	"strings"
	"testing"

	"tmux-ide/schema/redact"
)

func TestExcerptCutNeverSplitsASecret(t *testing.T) {
	const secret = "QWERTYUIOP123"
	source := func() *redact.Redactor { return new(redact.Redactor).WithValues(secret) }
	for _, fillerSize := range []int{tailSize, 4 * marginSize} {
		for overlap := 1; overlap < len(secret); overlap++ {
			var excerpt Excerpt
			output := strings.Repeat(".", headSize-overlap) + secret + strings.Repeat(".", fillerSize) +
				secret + strings.Repeat(".", tailSize-overlap)
			_, _ = excerpt.Write([]byte(output))
			if text := excerpt.Text(source); strings.ContainsAny(text, "QWERTYUIOP") || !strings.Contains(text, "left out") {
				t.Fatalf("filler of %d bytes, overlap %d: got %q", fillerSize, overlap, strings.ReplaceAll(text, ".", ""))
			}
		}
	}
}

func TestShellRedactsItsOwnEnvironment(t *testing.T) {
	shell := Shell{Command: `printf '%s password:\033[1m abc1\n' "$API_TOKEN"`, Env: map[string]string{"API_TOKEN": "opensesame"}}
	if result := run(t, shell); result.Output != "*** password: ***" {
		t.Errorf("got %+v", result)
	}
}

type failingWork string

func (w failingWork) Run(context.Context, []string) Result { return Result{Failure: string(w)} }

func TestRunRedactedCoversAnyWork(t *testing.T) {
	source := func() *redact.Redactor { return new(redact.Redactor).WithValues("opensesame") }
	result := RunRedacted(t.Context(), failingWork("git push: https://me:abc@host rejects opensesame"), nil, source)
	if result.Failure != "git push: https://me:***@host rejects ***" {
		t.Errorf("got %+v", result)
	}
}
