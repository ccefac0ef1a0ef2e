package schema

import (
	"fmt"
	"strings"
	"testing"

	"tmux-ide/schema/internal/document"
	"tmux-ide/schema/internal/rules"
)

// sampleTask is a full task whose id, text and times differ with n, as they do in
// a real project.
func sampleTask(n int) []byte {
	return fmt.Appendf(nil, `{
  "_version": 1,
  "id": "%03[1]d",
  "title": "Endpoint number %[1]d",
  "description": "Add endpoint %[1]d, with paging and a test for each error.",
  "status": "done",
  "priority": 1,
  "assignee": "Backend",
  "goal": "01",
  "milestone": "M1",
  "specialty": "backend",
  "tags": ["db", "api"],
  "depends_on": ["%03[2]d"],
  "fulfills": [],
  "retryCount": 0,
  "maxRetries": 5,
  "lastError": null,
  "nextRetryAt": null,
  "proof": {"notes": "migration %[1]d applied"},
  "salientSummary": null,
  "discoveredIssues": [],
  "created": "2026-01-02T13:15:16.%03[3]dZ",
  "updated": "2026-01-02T13:31:51.%03[3]dZ"
}
`, n+1, n, n%1000)
}

func sampleConfig(panes int) []byte {
	var yml strings.Builder
	yml.WriteString("name: shop\ntheme: {accent: colour33}\norchestrator: {enabled: true, master_pane: Agent 0}\nrows:\n")
	for i := range panes {
		if i%6 == 0 {
			yml.WriteString("  - panes:\n")
		}
		fmt.Fprintf(&yml, "      - title: Agent %[1]d\n        command: cd app%[1]d && claude --model opus\n"+
			"        size: 15%%\n        role: teammate\n        env: {PORT: 3%03[1]d}\n", i)
	}
	return []byte(yml.String())
}

func BenchmarkParseConfig(b *testing.B) {
	for _, panes := range []int{24, 96, 480} {
		b.Run(fmt.Sprint(panes, "panes"), func(b *testing.B) {
			data := sampleConfig(panes)
			for b.Loop() {
				if config, ds := ParseConfig("ide.yml", data); config == nil {
					b.Fatal(ds)
				}
			}
		})
	}
}

func BenchmarkParseTask(b *testing.B) {
	files := make([][]byte, 1000)
	for i := range files {
		files[i] = sampleTask(i)
	}
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for i := 0; pb.Next(); i++ {
			if task, ds := ParseTask("task.json", files[i%len(files)]); task == nil {
				b.Error(ds)
			}
		}
	})
}

// BenchmarkFirstFile is what a command pays for its first file, schema included.
func BenchmarkFirstFile(b *testing.B) {
	b.Run("task", func(b *testing.B) {
		for b.Loop() {
			rules.Compile(commonCUE+taskCUE).Check(document.JSON(sampleTask(1)), "#Task", "the task")
		}
	})
	b.Run("config", func(b *testing.B) {
		for b.Loop() {
			rules.Compile(configCUE).Check(document.YAML(sampleConfig(24)), "#Config", "the file")
		}
	})
}

func BenchmarkEncode(b *testing.B) {
	task, _ := ParseTask("task.json", sampleTask(1))
	for b.Loop() {
		if _, err := Encode(task); err != nil {
			b.Fatal(err)
		}
	}
}
