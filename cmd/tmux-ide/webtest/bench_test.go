//go:build bench

package webtest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
)

// BenchmarkThousandTasks reports the median CPU time of the page's main thread, in milliseconds,
// for script, style, layout and paint. Run it with -benchtime 1x.
func BenchmarkThousandTasks(b *testing.B) {
	s := newSandbox(b)
	writeThousand(s)
	p := open(s, "/shop/events")
	p.check(chromedp.Call(p.tab, performance.Enable, performance.EnableParams{TimeDomain: performance.EnableTimeDomainThreadTicks}))
	spent := func() float64 {
		eval[bool](p, `new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn, 0, true)))`)
		result, err := chromedp.Call(p.tab, performance.GetMetrics, cdp.Empty{})
		p.check(struct{}{}, err)
		return 1000 * result.Metrics[slices.IndexFunc(result.Metrics, func(m *performance.Metric) bool { return m.Name == "TaskDuration" })].Value
	}
	measure := func(unit string, prepare func(), work func(round int)) {
		samples := make([]float64, 9)
		for round := range samples {
			prepare()
			before := spent()
			work(round)
			samples[round] = spent() - before
		}
		slices.Sort(samples)
		b.ReportMetric(samples[len(samples)/2], unit)
	}
	leave, stay := func() { p.visit("/shop/events") }, func() {}
	retitle := func(view string) func(int) {
		return func(round int) {
			title := fmt.Sprint("Changed for the ", view, round)
			s.IDE("task", "edit", "0205", "--title", title)
			p.await("#task-0205", title)
		}
	}

	measure("open-board-ms", leave, func(int) { p.visit("/shop/board"); p.await("#task-0205", "") })
	measure("change-on-board-ms", stay, retitle("board"))
	measure("scroll-board-ms", stay, func(int) { eval[int](p, `$("[data-status=todo] .cards").scrollTop = 1e6`); spent() })
	measure("search-key-ms", func() { p.fill("#search", "module ") }, func(round int) { p.press(fmt.Sprint(round + 1)) })
	measure("open-graph-ms", leave, func(int) { p.visit("/shop/graph"); p.await("#task-0205", "") })
	measure("change-on-graph-ms", stay, retitle("graph"))
	measure("pan-graph-ms", stay, func(int) { eval[float64](p, `$(".graph").scrollLeft += 200`) })
}
