package schema

import (
	"testing"
	"time"
)

func TestScheduleNext(t *testing.T) {
	saturday := time.Date(2026, 1, 3, 12, 0, 0, 0, time.UTC)
	for timing, want := range map[string]string{
		"every: 90s":                           "Sat 12:01:30",
		"every: 1d":                            "Sun 12:00:00",
		`cron: "@hourly"`:                      "Sat 13:00:00",
		`cron: "0 3 * * 1-5"`:                  "Mon 03:00:00",
		`cron: "0 3 * * 7"`:                    "Sun 03:00:00",
		`cron: "0 3 * * 2,5-7"`:                "Sun 03:00:00",
		`cron: "CRON_TZ=Etc/GMT-9 0  9 * * *"`: "Sun 00:00:00",
	} {
		config := cleanConfig(t, oneRow("{}")+"schedules: [{task: Audit, "+timing+"}]")
		equal(t, timing+" "+config.Schedules[0].Next(saturday).Format("Mon 15:04:05"), timing+" "+want)
	}
}

func TestCronDayFields(t *testing.T) {
	start := time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC) // a Monday
	for spec, expected := range map[string]string{
		"0 3 */2 * 1":             "Mon 2026-01-19", // odd dates that are Mondays
		"CRON_TZ=UTC 0 3 */2 * 1": "Mon 2026-01-19",
		"0 3 1-31/2 * 1":          "Wed 2026-01-07", // odd dates, and Mondays
		"0 3 14 * */2":            "Sat 2026-02-14",
		"0 3 1,* * 5":             "Tue 2026-01-06", // only the first character makes a wildcard
		"0 3 * * 4-7/3":           "Thu 2026-01-08",
		"0 3 * * 1-7/6":           "Sun 2026-01-11",
		"0 3 29 2 */7":            "Sun 2032-02-29",
	} {
		config := cleanConfig(t, oneRow("{}")+`schedules: [{task: Audit, cron: "`+spec+`"}]`)
		equal(t, spec+" "+config.Schedules[0].Next(start).Format("Mon 2006-01-02"), spec+" "+expected)
	}
}
