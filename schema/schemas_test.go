package schema

import (
	"fmt"
	"runtime"
	"sync"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/cuecontext"
)

// The parsers check one scalar at a time. People who use the printed schemas
// unify whole files, and must get the same verdict on a tidy one.
func TestWholeFilesUnifyAlike(t *testing.T) {
	const nested = `{"rows": [{"size": 70, "panes": [{"env": {"A": "b"}}, {"rows": [{"panes": [%s]}]}]}]}`
	for _, test := range []struct {
		definition, text string
		valid            bool
	}{
		{"#Config", fmt.Sprintf(nested, `{"role": "lead"}`), true},
		{"#Config", fmt.Sprintf(nested, `{"role": "boss"}`), false},
		{"#Config", fmt.Sprintf(nested, `{"env": {"1": "b"}}`), false},
		{"#Config", fmt.Sprintf(nested, ``), false},
		{"#Task", fullTask, true},
		{"#Task", `{"id": "1"}`, false},
	} {
		source := configCUE
		_, ds := ParseConfig("f", []byte(test.text))
		if test.definition == "#Task" {
			source = commonCUE + taskCUE + missionCUE
			_, ds = ParseTask("f", []byte(test.text))
		}
		context := cuecontext.New()
		definition := context.CompileString(source).LookupPath(cue.ParsePath(test.definition))
		err := definition.Unify(context.CompileString(test.text)).Validate(cue.Concrete(true))
		if (err == nil) != test.valid || (ds.Err() == nil) != test.valid {
			t.Errorf("%s\nCUE says %v\nthe parser says %q", test.text, err, listed(ds))
		}
	}
}

func TestParsersRunInParallel(t *testing.T) {
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			for i := range 20 {
				task, _ := ParseTask("f", sampleTask(worker*100+i))
				equal(t, task.ID, fmt.Sprintf("%03d", worker*100+i+1))
				_, ds := ParseConfig("f", fmt.Appendf(sampleConfig(2), "team: {name: t%d, permissions: {}}\nhq: {role: x}", i))
				equal(t, len(ds.Of(Error)), 2)
			}
		})
	}
	group.Wait()
}

func TestParsingKeepsNoMemory(t *testing.T) {
	heapAfter := func(from, to int) int64 {
		for i := from; i < to; i++ {
			ParseTask("f", sampleTask(i))
			ParseTask("f", fmt.Appendf(nil, `{"id": "bad %[1]d", "status": "s%[1]d", "key%0200[1]d": 1}`, i))
			ParseConfig("f", fmt.Appendf(nil, oneRow("{title: t%[1]d, env: {V%0200[1]d: x}}"), i))
		}
		runtime.GC()
		runtime.GC() // the first only ages the pools
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	warm := heapAfter(0, 100)
	if growth := heapAfter(100, 1100) - warm; growth > 100<<10 {
		t.Errorf("the heap grew by %d bytes", growth)
	}
}

func FuzzParsers(f *testing.F) {
	f.Add([]byte(tidyConfig))
	f.Add([]byte(fullTask))
	f.Add([]byte(`{"windows": [{"name": "a", "layout": "tiled", "panes": [{"replicas": 2}]}], "assertions": {"A": "pass"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		config, ds := ParseConfig("f", data)
		equal(t, config == nil, ds.Err() != nil)
		ParseGoal("01.json", data)
		ParseMission("f", data)
		ParseValidationState("f", data)
		ParseSkill("f", data)
		_ = Locate("f", data, "depends_on", "0")
		if task, _ := ParseTask("f", data); task != nil {
			file, err := Encode(task)
			equal(t, err, nil)
			read, _ := ParseTask("f", file)
			equal(t, read, task)
		}
	})
}
