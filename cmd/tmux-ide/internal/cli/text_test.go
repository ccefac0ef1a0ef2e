package cli

import (
	"strings"
	"testing"
)

func TestPrintTableAlignsWideAndHostileText(t *testing.T) {
	var out strings.Builder
	printTable(&out, [][]string{{"日本語", "a"}, {"x\x1b\ny", "b"}, {"z", ""}})
	if want := "日本語  a\nx\uFFFD y    b\nz\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
