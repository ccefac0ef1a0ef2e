package panelog

import (
	"regexp"
	"strings"
	"time"
	"unicode"
)

// snapshotPause is the least time between two looks at a screen that keeps changing.
const snapshotPause = 500 * time.Millisecond

// counter matches the clocks and token counts that tick on a line that is not new.
var counter = regexp.MustCompile(`[\d.]+(?:[smhk%]|ms| tokens)(?:\b|\W|$)`)

// snapshots logs a full-screen program by what is new on its screen. Its output is
// only the cells that have changed, which make no words.
type snapshots struct {
	screen func() []string
	emit   func(string)
	taken  time.Time
	due    bool
	shown  map[string]int // how many lines had these words last time
}

func (s *snapshots) take(quiet bool) {
	if !s.due || !quiet && time.Since(s.taken) < snapshotPause {
		return
	}
	shown := map[string]int{}
	for _, line := range s.screen() {
		key := words(counter.ReplaceAllString(line, ""))
		if shown[key]++; key != "" && shown[key] > s.shown[key] {
			s.emit(strings.TrimRightFunc(line, unicode.IsSpace))
		}
	}
	s.shown, s.taken, s.due = shown, time.Now(), false
}
