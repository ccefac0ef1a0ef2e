package sim

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// tally counts missions.
type tally map[string]int

func (t tally) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(&text, "%6d %s\n", t[name], name)
	}
	return text.String()
}

// checkSpread keeps the test from passing because missions wait, or nothing happens in them.
func checkSpread(t *testing.T, endings, seen tally) {
	const enough = 200 // missions, for shares to mean something
	total := 0
	for _, n := range endings {
		total += n
	}
	if total < enough {
		return
	}
	if done := endings[complete]; done < total*6/10 {
		t.Errorf("only %d of %d missions completed without help", done, total)
	}
	for _, what := range []string{
		"dispatch", "nudge", "retry", "release", "restart-pane", "run-hook", "run-check", "remediate", "research", "schedule",
		"planning", "goal", "review", "validate", "update-goal", "update-milestone", "death of the loop", "race",
	} {
		if seen[what] < total/100 {
			t.Errorf("only %d of %d missions had a %s", seen[what], total, what)
		}
	}
}
