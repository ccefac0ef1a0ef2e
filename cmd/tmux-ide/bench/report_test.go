//go:build bench

package bench

import (
	"fmt"
	"io"
	"math"
	"slices"
	"testing"
	"text/tabwriter"
	"time"
)

// table holds the lines of the closing table.
var table []string

// judge adds a line for some work that has a goal.
func judge(work, measured, goal string, met bool) {
	verdict := "NOT MET"
	if met {
		verdict = "met"
	}
	table = append(table, work+"\t"+measured+"\t"+goal+"\t"+verdict)
}

// note adds a line that is there for comparison.
func note(work, measured string) { table = append(table, work+"\t"+measured+"\t-\t-") }

func printTable(out io.Writer) {
	if len(table) == 0 {
		return
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\nWORK\tMEASURED\tGOAL\tVERDICT")
	for _, line := range table {
		fmt.Fprintln(w, line)
	}
	_ = w.Flush()
}

// samples are times in milliseconds.
type samples []float64

func (s *samples) add(d time.Duration) { *s = append(*s, d.Seconds()*1000) }

// rank is the least sample that this fraction of them do not exceed.
func (s samples) rank(fraction float64) float64 {
	return slices.Sorted(slices.Values(s))[int(math.Ceil(fraction*float64(len(s))))-1]
}

func (s samples) median() float64 { return s.rank(0.5) }

func (s samples) p99() float64 { return s.rank(0.99) }

func (s samples) String() string {
	return fmt.Sprintf("median %.1f ms, p99 %.1f ms (n=%d)", s.median(), s.p99(), len(s))
}

func (s samples) report(b *testing.B, prefix string) {
	b.ReportMetric(0, "ns/op") // that would be mostly set-up
	b.ReportMetric(s.median(), prefix+"median-ms")
	b.ReportMetric(s.p99(), prefix+"p99-ms")
}

// goal is the most that samples may take, in milliseconds. A p99 of 0 is no limit.
type goal struct{ median, p99 float64 }

func (g goal) judge(b *testing.B, work string, s samples) {
	s.report(b, "")
	text := fmt.Sprintf("median %g ms", g.median)
	if g.p99 > 0 {
		text += fmt.Sprintf(", p99 %g ms", g.p99)
	}
	judge(work, s.String(), text, s.median() <= g.median && (g.p99 == 0 || s.p99() <= g.p99))
}
