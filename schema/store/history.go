package store

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"tmux-ide/schema"
	"tmux-ide/schema/internal/document"
)

// History lists the finished missions, oldest first. One that was reopened and
// completed again is listed once. Lines that are bad are reported and left out.
func (s *Store) History() (records []schema.MissionRecord, problems schema.Diagnostics) {
	records = []schema.MissionRecord{}
	data, _, err := readFile(s.abs(HistoryFile))
	if errors.Is(err, fs.ErrNotExist) {
		return records, nil
	} else if err != nil {
		return records, unreadable(HistoryFile, err)
	}
	doc, lines := document.Text(data)
	report := func(at document.Pos, message, hint string) {
		problems = append(problems, schema.Diagnostic{
			Severity: schema.Error, File: HistoryFile, Line: at.Line, Column: at.Column, Message: message, Hint: hint, Source: doc.Line(at.Line),
		})
	}
	for _, p := range doc.Problems {
		report(p.Pos, p.Message, p.Hint)
	}
	for i, line := range lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		record, fault := missionRecord(line)
		if fault != "" {
			report(document.Pos{Line: i + 1, Column: 1}, fault, "each line is the JSON object of one mission: fix it or delete it")
			continue
		}
		records = append(slices.DeleteFunc(records, func(r schema.MissionRecord) bool { return sameMission(r, record) }), record)
	}
	slices.SortStableFunc(records, func(a, b schema.MissionRecord) int { return a.CompletedAt.Compare(b.CompletedAt.Time) })
	return records, problems
}

func missionRecord(line string) (record schema.MissionRecord, fault string) {
	err := json.Unmarshal([]byte(line), &record)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return record, wrong.Field + " cannot be this " + wrong.Value
	}
	if _, ok := errors.AsType[*time.ParseError](err); ok || err == nil && record.CompletedAt.IsZero() {
		return record, `completedAt must be a time such as "2026-01-31T09:30:00.000Z"`
	}
	if err != nil {
		return record, "the line is not a mission's record: " + strings.TrimPrefix(err.Error(), "json: ")
	}
	return record, ""
}

func sameMission(a, b schema.MissionRecord) bool {
	const rounding = 2 // milliseconds
	apart := a.CompletedAt.UnixMilli() - a.WallClockMs - (b.CompletedAt.UnixMilli() - b.WallClockMs)
	untimed := a.WallClockMs == 0 && b.WallClockMs == 0 // nobody knows when it began
	return a.Title == b.Title && (untimed || max(apart, -apart) <= rounding)
}
