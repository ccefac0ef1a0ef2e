package observe

import (
	"slices"
	"testing"
	"time"

	"tmux-ide/tmux"
)

func listening() (*Activity, *[]string) {
	var activity Activity
	var posted []string
	activity.attach(func(command tmux.Command) { posted = append(posted, command[len(command)-1]) })
	return &activity, &posted
}

func TestPaneThatPrintsBeforeItIsListedIsHeardAgain(t *testing.T) {
	activity, posted := listening()
	activity.output("%1", noon)
	activity.keep(nil, nil)
	if unchanged, _ := activity.watch(&Pane{ID: "%1"}, noon); unchanged || !slices.Equal(*posted, []string{"%1:pause", "%1:continue"}) {
		t.Errorf("unchanged is %v after %q", unchanged, *posted)
	}
}

func TestFloodWakesEverMoreRarely(t *testing.T) {
	activity, _ := listening()
	pane, now, looks := &Pane{ID: "%1"}, noon, 0
	for now.Before(noon.Add(10 * time.Second)) {
		if _, again := activity.watch(pane, now); !again.IsZero() {
			now = again
			continue
		}
		now, looks = now.Add(time.Millisecond), looks+1
		if !activity.output(pane.ID, now) {
			t.Fatal("its output woke nobody")
		}
	}
	if looks < 20 || looks > 35 {
		t.Errorf("ten seconds of output were looked at %d times", looks)
	}
}
