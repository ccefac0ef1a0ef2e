package e2e

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// propLive is a pane as tmux describes it.
type propLive struct {
	id, windowID              string
	pid                       int
	left, top, width, height  int
	windowWidth, windowHeight int
	active, inView, zoomed    bool
	window, title, accent     string
}

func (p propLive) parked() bool { return p.window == "parked" }

func (r *propRun) look() (panes []propLive) {
	const format = "#{pane_id} #{window_id} #{pane_pid} #{pane_left} #{pane_top} #{pane_width} #{pane_height} #{window_width} #{window_height} " +
		"#{pane_active} #{window_active} #{window_zoomed_flag}\t#{window_name}\t#{@ide_name}\t#{pane-active-border-style}"
	for line := range strings.SplitSeq(r.Tmux("list-panes", "-a", "-F", format), "\n") {
		fields := strings.Split(line, "\t")
		p := propLive{window: fields[1], title: fields[2], accent: fields[3]}
		_, err := fmt.Sscan(fields[0], &p.id, &p.windowID, &p.pid, &p.left, &p.top, &p.width, &p.height, &p.windowWidth, &p.windowHeight, &p.active, &p.inView, &p.zoomed)
		if err != nil {
			r.T.Fatalf("reading %q: %v", line, err)
		}
		p.zoomed = p.zoomed && p.active
		panes = append(panes, p)
	}
	return panes
}

func propFind(panes []propLive, match func(propLive) bool) (propLive, bool) {
	if i := slices.IndexFunc(panes, match); i >= 0 {
		return panes[i], true
	}
	return propLive{}, false
}

func propAt(panes []propLive, place propPlace) (propLive, bool) {
	return propFind(panes, func(p propLive) bool { return p.title == place.title && p.window == place.window })
}

// difference says how the panes differ from the file, and is empty if they do not.
func (r *propRun) difference(panes []propLive) string {
	var have, want []string
	count := 0
	for _, p := range panes {
		if !p.parked() {
			count++
			have = append(have, p.window)
		}
	}
	for _, w := range r.file.Windows {
		want = append(want, w.Name)
	}
	if have = slices.Compact(have); !slices.Equal(have, want) {
		return fmt.Sprintf("the windows are %q, want %q", have, want)
	}
	places := r.file.places()
	if count != len(places) {
		return fmt.Sprintf("there are %d panes, want %d", count, len(places))
	}
	for _, place := range places {
		p, found := propAt(panes, place)
		switch {
		case !found:
			return fmt.Sprintf("window %q lacks %q", place.window, place.title)
		case p.accent != "fg="+r.file.Accent:
			return fmt.Sprintf("window %q has the accent %s, want %s", p.window, p.accent, r.file.Accent)
		case p.zoomed:
		// A pane owns the border on its right, and the line above it with its title.
		case !place.across.near(p.left, p.width+1, p.windowWidth+1), !place.down.near(p.top-1, p.height+1, p.windowHeight):
			return fmt.Sprintf("%q is %dx%d at %d,%d of %dx%d, want %.3f across and %.3f down",
				p.title, p.width, p.height, p.left, p.top, p.windowWidth, p.windowHeight, place.across, place.down)
		}
	}
	return ""
}

// near reports whether both ends and the length are within one cell of s.
func (s propSpan) near(from, length, total int) bool {
	off := func(cells int, fraction float64) float64 { return math.Abs(float64(cells) - fraction*float64(total)) }
	return max(off(from, s.from), off(length, s.length), off(from+length, s.from+s.length)) <= 1+1e-9
}

// propParkTime is how long a parked pane is sure to be left alone.
const propParkTime = 10 * time.Second

// propParked is a pane that was seen parked, and a time before it was.
type propParked struct {
	pid   int
	since time.Time
}

func (p propParked) expired() bool { return time.Since(p.since) >= propParkTime }

// checkProcesses compares pids with those after the last save, and notes them.
func (r *propRun) checkProcesses(panes []propLive, saved time.Time) {
	before := r.known
	r.known = map[propKey]propLive{}
	for _, place := range r.file.places() {
		p, _ := propAt(panes, place)
		r.known[place.key] = p
		if was, survives := before[place.key]; survives && was.pid != p.pid {
			r.T.Fatalf("%q had pid %d in %s, and now has %d in %s", p.title, was.pid, was.id, p.pid, p.id)
		} else if survives {
			delete(before, place.key)
			continue
		}
		if was, returns := r.parked[p.title]; returns && was.pid != p.pid && !was.expired() {
			r.T.Fatalf("%q was parked with pid %d, and is back with %d", p.title, was.pid, p.pid)
		}
	}
	for title, was := range r.parked {
		if _, stays := propFind(panes, func(p propLive) bool { return p.pid == was.pid && p.parked() }); !stays {
			delete(r.parked, title)
		}
	}
	for _, was := range before {
		now, found := propFind(panes, func(p propLive) bool { return p.id == was.id })
		switch parked := (propParked{was.pid, saved}); {
		case parked.expired():
		case !found || now.parked() && now.pid != was.pid:
			r.T.Fatalf("%q was removed, and its process is gone", was.title)
		case now.parked(): // if not, a pane that the same save added has taken its place
			r.parked[now.title] = parked
		}
	}
}

// checkZoom expects a zoom to last while its pane stays among others in its
// window, and the declared focus does not take over.
func (r *propRun) checkZoom(panes []propLive, was propLive) {
	now, _ := propFind(panes, func(p propLive) bool { return p.id == was.id })
	_, accompanied := propFind(panes, func(p propLive) bool { return p.windowID == was.windowID && p.id != was.id })
	focused := r.known[propKey{r.file.Focus, 1}]
	refocused := focused.active && focused.windowID == was.windowID && focused.id != was.id
	if now.windowID == was.windowID && accompanied && !refocused && !now.zoomed {
		r.T.Fatalf("%q has lost its zoom", was.title)
	}
}
