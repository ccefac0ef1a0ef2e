package plan

import (
	"maps"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"tmux-ide/schema"
)

// timetable runs the schedules of an ide.yml, pass after pass.
type timetable struct {
	t      *testing.T
	config string
	marks  map[string]string
	board  schema.Board
	fired  []string
}

const clockFace = "Jan 2 15:04:05 MST"

// run is a loop that lives from one time to another, and wakes only when it asks to.
func (tt *timetable) run(from, until time.Time) {
	for now := from; !now.After(until); {
		p := declaring(tt.t, oneRow("{}")+tt.config)
		p.now, p.Board, p.Memory.Marks, p.read = now, &tt.board, maps.Clone(tt.marks), map[string]bool{}
		p.planSchedules()
		for _, action := range p.Actions {
			maps.Copy(tt.marks, action.(CreateTask).Then.Marks)
			tt.fired = append(tt.fired, now.Format(clockFace))
		}
		for _, action := range p.Upkeep {
			maps.Copy(tt.marks, action.(Note).Marks)
		}
		if len(p.Actions)+len(p.Upkeep) == 0 {
			if !p.Wake.After(now) {
				tt.t.Fatalf("at %v it asks to be woken at %v", now, p.Wake)
			}
			now = p.Wake.In(from.Location())
		}
	}
}

func TestSchedules(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	at := func(text string) time.Time {
		when, err := time.ParseInLocation("2006 "+clockFace, "2025 "+text, berlin)
		if err != nil {
			t.Fatal(err)
		}
		return when
	}
	// Each of lives is "from - until", for one life of the loop.
	tests := []struct {
		name, timing string
		lives        []string
		want         string
	}{
		{"first after one period", "every: 5m", []string{"Jan 6 09:01:00 CET - Jan 6 09:12:00 CET"}, "Jan 6 09:06:00 CET, Jan 6 09:11:00 CET"},
		{"lateness does not add up", "every: 5m", []string{"Jan 6 09:00:00 CET - Jan 6 09:01:00 CET", "Jan 6 09:07:00 CET - Jan 6 09:11:00 CET"},
			"Jan 6 09:07:00 CET, Jan 6 09:10:00 CET"},
		{"once after downtime", "every: 5m", []string{"Jan 6 09:00:00 CET - Jan 6 09:01:00 CET", "Jan 8 12:02:00 CET - Jan 8 12:08:00 CET"},
			"Jan 8 12:02:00 CET, Jan 8 12:07:00 CET"},
		{"the clock is set back", "every: 5m", []string{"Jan 6 09:00:00 CET - Jan 6 09:05:00 CET", "Jan 6 08:30:00 CET - Jan 6 08:36:00 CET"},
			"Jan 6 09:05:00 CET, Jan 6 08:35:00 CET"},
		{"a period ignores summer time", "every: 1d", []string{"Mar 29 09:00:00 CET - Mar 30 12:00:00 CEST"}, "Mar 30 10:00:00 CEST"},

		{"cron is in local time", `cron: "0 3 * * 1-5"`, []string{"Jan 2 12:00:00 CET - Jan 6 12:00:00 CET"}, "Jan 3 03:00:00 CET, Jan 6 03:00:00 CET"},
		{"cron once after downtime", `cron: "@daily"`, []string{"Jan 6 09:00:00 CET - Jan 6 10:00:00 CET", "Jan 20 09:00:00 CET - Jan 21 09:00:00 CET"},
			"Jan 20 09:00:00 CET, Jan 21 00:00:00 CET"},
		{"cron is not repeated when the clock is corrected", `cron: "0 3 * * *"`,
			[]string{"Jan 6 02:00:00 CET - Jan 6 03:00:01 CET", "Jan 6 02:59:30 CET - Jan 7 04:00:00 CET"}, "Jan 6 03:00:00 CET, Jan 7 03:00:00 CET"},
		{"cron goes on after a clock that was far ahead", `cron: "0 3 * * *"`,
			[]string{"Dec 6 09:00:00 CET - Dec 6 10:00:00 CET", "Jan 6 09:00:00 CET - Jan 7 09:00:00 CET"}, "Jan 7 03:00:00 CET"},
		{"cron keeps its hour in summer", `cron: "0 9 * * *"`, []string{"Mar 29 08:00:00 CET - Mar 30 12:00:00 CEST"}, "Mar 29 09:00:00 CET, Mar 30 09:00:00 CEST"},
		{"cron keeps its hour in winter", `cron: "0 3 * * *"`, []string{"Oct 25 01:00:00 CEST - Oct 26 12:00:00 CET"}, "Oct 25 03:00:00 CEST, Oct 26 03:00:00 CET"},
		{"a time that is left out", `cron: "30 2 * * *"`, []string{"Mar 29 01:00:00 CET - Mar 31 12:00:00 CEST"},
			"Mar 29 02:30:00 CET, Mar 30 03:30:00 CEST, Mar 31 02:30:00 CEST"},
		{"a time that occurs twice", `cron: "30 2 * * *"`, []string{"Oct 26 01:00:00 CEST - Oct 27 12:00:00 CET"}, "Oct 26 02:30:00 CEST, Oct 27 02:30:00 CET"},
		{"hourly through the long night", `cron: "30 * * * *"`, []string{"Oct 26 02:00:00 CEST - Oct 26 04:00:00 CET"},
			"Oct 26 02:30:00 CEST, Oct 26 02:30:00 CET, Oct 26 03:30:00 CET"},
		{"hourly through the short night", `cron: "30 * * * *"`, []string{"Mar 30 01:00:00 CET - Mar 30 05:00:00 CEST"},
			"Mar 30 01:30:00 CET, Mar 30 03:30:00 CEST, Mar 30 04:30:00 CEST"},
	}
	for _, test := range tests {
		tt := &timetable{t: t, config: "schedules: [{task: Audit, " + test.timing + "}]", marks: map[string]string{}}
		for _, life := range test.lives {
			from, until, _ := strings.Cut(life, " - ")
			tt.run(at(from), at(until))
		}
		if got := strings.Join(tt.fired, ", "); got != test.want {
			t.Errorf("%s: fired at %s, want %s", test.name, got, test.want)
		}
	}
}

func TestScheduleSkipsWhileItsTaskIsOpen(t *testing.T) {
	task, start := &schema.Task{Status: schema.Review, Tags: []string{"schedule:Audit"}}, time.Date(2025, 1, 6, 9, 0, 0, 0, time.UTC)
	tt := &timetable{t: t, config: "schedules: [{task: Audit, every: 5m}]", marks: map[string]string{}, board: schema.Board{Tasks: []*schema.Task{task}}}
	tt.run(start, start.Add(12*time.Minute))
	task.Status = schema.Done
	tt.run(start.Add(12*time.Minute), start.Add(16*time.Minute))
	if got := strings.Join(tt.fired, ", "); got != "Jan 6 09:15:00 UTC" {
		t.Errorf("fired at %s", got)
	}
}
