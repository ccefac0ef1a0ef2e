package store

import (
	"fmt"
	"os"
	"testing"
)

func benchTask(n int, status string, dependsOn ...int64) (path, content string) {
	id, deps := formatID(int64(n)), ""
	for i, dep := range dependsOn {
		if i > 0 {
			deps += ", "
		}
		deps += `"` + formatID(dep) + `"`
	}
	return taskPath(id, "task"), fmt.Sprintf(`{"id": %q, "title": "Task", "status": %q, "depends_on": [%s]}`, id, status, deps)
}

// BenchmarkReader measures what the loop pays for one changed file among 10,000.
func BenchmarkReader(b *testing.B) {
	const size = 10_000
	p := newProject(b)
	p.write(benchTask(1, "done"))
	for n := 2; n <= size; n++ {
		p.write(benchTask(n, "todo", int64(n-1), int64(n/2)))
	}
	r := p.NewReader()
	must(b, r.Record())
	measure := func(name string, edit func(i int) string) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				b.StopTimer()
				path := edit(i)
				b.StartTimer()
				r.Refresh(path)
				must(b, r.Record())
				r.Board()
			}
		})
	}
	measure("finish", func(i int) string { return p.write(benchTask(2+i, "done", 1)) })
	measure("create", func(i int) string { return p.write(benchTask(size+1+i, "todo", size)) })
	measure("delete", func(i int) string {
		path := p.write(benchTask(2*size+i, "todo"))
		r.Refresh(path)
		must(b, os.Remove(path))
		return path
	})
	b.Run("resync", func(b *testing.B) {
		for b.Loop() {
			r.Resync()
		}
	})
	b.Run("apply", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			p.do(Op{Kind: OpDone, ID: formatID(int64(size - i))})
		}
	})
}
