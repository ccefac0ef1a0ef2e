package schema

import (
	_ "embed"
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

//go:embed testdata/full-task.json
var fullTask string

func TestTaskFileIsRewrittenByteForByte(t *testing.T) {
	file, err := Encode(cleanTask(t, fullTask))
	equal(t, err, nil)
	equal(t, string(file), fullTask)
}

func TestPrintedTaskReadsBack(t *testing.T) {
	task := cleanTask(t, fullTask)
	printed, err := task.MarshalJSON()
	equal(t, err, nil)
	read := &Task{File: task.File}
	equal(t, json.Unmarshal(printed, read), nil)
	equal(t, read, task)
}

func TestAnyTextSurvivesAWrite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, list := rapid.String(), rapid.SliceOf(rapid.String())
		task := &Task{
			ID: "1", Status: Todo, Title: "x" + text.Draw(t, "title"),
			Description: text.Draw(t, "description"), Summary: text.Draw(t, "summary"),
			Specialty: text.Draw(t, "specialty"), LastError: text.Draw(t, "error"),
			Tags: list.Draw(t, "tags"), DiscoveredIssues: list.Draw(t, "issues"),
			Priority: int(rapid.Int32().Draw(t, "priority")),
			Proof:    &Proof{Notes: text.Draw(t, "notes")},
			Created:  time.UnixMilli(rapid.Int64Range(0, 1<<42).Draw(t, "created")),
		}
		file, err := Encode(task)
		if err != nil {
			t.Fatal(err)
		}
		read, ds := ParseTask("", file)
		if diff := cmp.Diff(task, read, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff, ds)
		}
	})
}
