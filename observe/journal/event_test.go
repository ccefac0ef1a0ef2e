package journal

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tmux-ide/schema"
)

func TestFiltersKnowEveryType(t *testing.T) {
	source, err := os.ReadFile("event.go")
	if err != nil {
		t.Fatal(err)
	}
	var declared []string
	for _, match := range regexp.MustCompile(`Type = "(.+?)"`).FindAllSubmatch(source, -1) {
		declared = append(declared, string(match[1]))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(declared)), slices.Sorted(slices.Values(schema.EventTypes))); diff != "" {
		t.Fatalf("schema.EventTypes differs from the types in event.go:\n%s", diff)
	}
}
