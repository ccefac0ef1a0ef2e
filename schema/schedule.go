package schema

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"tmux-ide/schema/internal/document"
	"tmux-ide/schema/state"
)

// Schedule creates a task, or sends an agent a prompt, again and again.
type Schedule struct {
	Name  string        `json:"name"`
	Every time.Duration `json:"every,omitempty"`
	Cron  string        `json:"cron,omitempty"` // valid, and in local time

	Task *ScheduledTask `json:"task,omitempty"`
	Send string         `json:"send,omitempty"`
	To   string         `json:"to,omitempty"` // an agent's title; the lead if empty
}

// ScheduledTask is what a Schedule creates.
type ScheduledTask struct {
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Priority    *int     `json:"priority,omitempty"`
	Specialty   string   `json:"specialty,omitempty"`
	Assignee    string   `json:"assignee,omitempty"`
	Tags        []string `json:"tags,omitempty"`
}

// Next is the first time after last at which it is due.
func (s Schedule) Next(last time.Time) time.Time {
	if times, err := parseCron(s.Cron); err == nil {
		return nextCronTime(times, last)
	}
	return last.Add(s.Every)
}

// nextCronTime returns the first match after last, or the zero time if there is none. The library searches only five
// years, while a date on a given weekday can be 40 years away.
func nextCronTime(times cron.Schedule, last time.Time) time.Time {
	for range 11 {
		if next := times.Next(last); !next.IsZero() {
			return next
		}
		last = last.AddDate(4, 0, 0)
	}
	return time.Time{}
}

// parseCron follows crontab where the library does not: 7 is Sunday, and the day fields combine as in setDayWildcards.
func parseCron(spec string) (cron.Schedule, error) {
	fields := strings.Fields(spec)
	if len(fields) == 1 && strings.Contains(spec, "=") { // on which the library panics
		return nil, errors.New("it has only a time zone")
	}
	if len(fields) >= 5 {
		days := strings.Split(fields[len(fields)-1], ",")
		for i, day := range days {
			days[i] = replaceSunday(day)
		}
		fields[len(fields)-1] = strings.Join(days, ",")
	}
	schedule, err := cron.ParseStandard(strings.Join(fields, " "))
	if times, ok := schedule.(*cron.SpecSchedule); ok && len(fields) >= 5 {
		setDayWildcards(times, fields[len(fields)-3], fields[len(fields)-1])
	}
	return schedule, err
}

// setDayWildcards marks each day field that starts with "*" as a wildcard, even "*/2". A date must match both fields
// if either is a wildcard, and one of them otherwise.
func setDayWildcards(times *cron.SpecSchedule, dayOfMonth, dayOfWeek string) {
	const wildcardBit = 1 << 63 // the library's unexported starBit
	for bits, field := range map[*uint64]string{&times.Dom: dayOfMonth, &times.Dow: dayOfWeek} {
		*bits &^= wildcardBit
		if strings.HasPrefix(field, "*") || field == "?" {
			*bits |= wildcardBit
		}
	}
}

// replaceSunday rewrites one item of a day-of-week list, such as "7", "5-7" or "1-7/2", with 0 in place of 7.
func replaceSunday(item string) string {
	days, stepText, hasStep := strings.Cut(item, "/")
	if days == "7" || days == "7-7" {
		return "0"
	}
	firstText, endsOnSunday := strings.CutSuffix(days, "-7")
	if !endsOnSunday {
		return item
	}
	if !hasStep {
		return firstText + "-6,0"
	}
	item = firstText + "-6/" + stepText
	first, firstErr := strconv.Atoi(firstText)
	step, stepErr := strconv.Atoi(stepText)
	if firstErr == nil && stepErr == nil && step > 0 && (7-first)%step == 0 {
		item += ",0"
	}
	return item
}

// Digest covers all that it tells an agent.
func (s Schedule) Digest() string {
	data, _ := marshal(s) // these types always marshal
	return state.Digest(string(data))
}

func (l *layoutReader) schedules(nodes []*document.Node) []Schedule {
	var schedules []Schedule
	names := map[string]int{}
	for _, n := range nodes {
		if n.Kind == document.Invalid {
			continue
		}
		s := Schedule{Name: n.Text("name"), Send: n.Text("send"), To: l.resolve(n.Field("to"))}
		if task := n.Get("task"); task != nil {
			s.Task = &ScheduledTask{
				Title: task.Text("title"), Description: task.Text("description"), Specialty: task.Text("specialty"),
				Assignee: cmp.Or(task.Text("assignee"), s.To), Tags: task.Texts("tags"),
			}
			if s.Name = cmp.Or(s.Name, s.Task.Title); task.Has("priority") {
				s.Task.Priority = new(task.Int("priority"))
			}
		}
		first, _, _ := strings.Cut(strings.TrimSpace(s.Send), "\n")
		if s.Name = cmp.Or(s.Name, fmt.Sprintf("%.60s", strings.TrimSpace(s.To+" "+first))); s.Name != "" {
			l.claim(names, s.Name, n.Pos, "two schedules have the name ", "give each a name of its own")
		}
		if n.Has("task") == n.Has("send") || s.Send != "" && first == "" {
			l.fail(n.Pos, "a schedule needs either task or send", "as in {every: 30m, task: Triage new issues}")
		}
		l.readTiming(n, &s)
		schedules = append(schedules, s)
	}
	return schedules
}

func (l *layoutReader) readTiming(n *document.Node, s *Schedule) {
	if n.Has("every") == n.Has("cron") {
		l.fail(n.Pos, "a schedule needs either every or cron", `as in every: 5m, or cron: "0 9 * * 1-5"`)
	}
	if s.Every, _ = time.ParseDuration(n.Text("every")); n.Text("every") != "" && s.Every < time.Second {
		l.fail(n.Get("every").Pos, "every must be from a second to some years", "give a time such as 5m")
	}
	if s.Cron = n.Text("cron"); s.Cron == "" {
		return
	}
	const fields = "expected minute, hour, day, month and weekday, or a word such as @daily"
	switch times, err := parseCron(s.Cron); {
	case err != nil:
		l.fail(n.Get("cron").Pos, "cron cannot be read: "+err.Error(), fields)
	case nextCronTime(times, time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero():
		l.fail(n.Get("cron").Pos, "no date matches this cron", fields)
	}
}
