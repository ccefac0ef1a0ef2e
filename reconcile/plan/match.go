package plan

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tmux-ide/observe"
	"tmux-ide/schema"
)

// likeness is a set of things that a declaration and a pane have in common.
type likeness uint8

const (
	sameID likeness = 1 << iota
	sameTitle
	sameStem // one is the first replica of the other
	sameSpec
	sameCommand
	sameSlot
)

// matchOrder is id, then title, then command, then position. Within each, pairs
// that have more in common go first, so that look-alikes keep their places.
var matchOrder = []likeness{
	sameID,
	sameTitle | sameSpec | sameSlot, sameTitle | sameSpec, sameTitle | sameSlot, sameTitle,
	sameStem,
	sameSpec | sameSlot, sameSpec, sameCommand | sameSlot, sameCommand,
	sameSlot,
}

func compare(l *leaf, command string, pane *observe.Pane) likeness {
	was := pane.Identity
	if l.ID != was.ID && (l.ID != "" && was.ID != "" || schema.Spawned(l.ID) || schema.Spawned(was.ID)) {
		if firstReplica(l.ID, was.ID) && l.spec == pane.Run.Spec {
			return sameStem
		}
		return 0
	}
	var like likeness
	add := func(flag likeness, holds bool) {
		if holds {
			like |= flag
		}
	}
	add(sameID, l.ID != "" && l.ID == was.ID)
	add(sameTitle, l.Title != "" && l.Title == was.Title)
	add(sameStem, firstReplica(l.Title, was.Title) && l.spec == pane.Run.Spec)
	// A parked pane returns for its own declaration, not for any that resembles it.
	parked := !pane.Parked.IsZero()
	add(sameSpec, l.spec == pane.Run.Spec && (!parked || l.Title == was.Title))
	add(sameCommand, command == pane.Run.Command && !parked)
	add(sameSlot, l.slot == was.Slot && !parked)
	return like
}

// firstReplica reports whether adding or removing replicas turns one name into the other.
func firstReplica(a, b string) bool {
	return a != b && strings.TrimSuffix(a, "-1") == strings.TrimSuffix(b, "-1")
}

// matchPanes pairs declarations with live panes, and gives each its UID.
func (p *planner) matchPanes() {
	p.leafOf = map[*observe.Pane]*leaf{}
	var ours []*observe.Pane
	for pane := range p.Session.Panes() {
		if pane.Ours() {
			ours = append(ours, pane)
		}
	}
	// Where a pane in its window and a parked one fit equally, the first stays.
	slices.SortStableFunc(ours, func(a, b *observe.Pane) int { return a.Parked.Compare(b.Parked) })
	likes := make([][]likeness, len(p.leaves))
	for i, l := range p.leaves {
		command := l.commandDigest()
		for _, pane := range ours {
			likes[i] = append(likes[i], compare(l, command, pane))
		}
	}
	for _, want := range matchOrder {
		for i, l := range p.leaves {
			for j := 0; l.pane == nil && j < len(ours); j++ {
				if pane := ours[j]; likes[i][j]&want == want && p.leafOf[pane] == nil {
					l.pane, l.uid, p.leafOf[pane] = pane, pane.Identity.UID, l
				}
			}
		}
	}
}

// matchWindows pairs declared with live windows: by name, and then by the panes
// that they share, which makes a new name a rename.
func (p *planner) matchWindows() {
	taken := map[*observe.Window]bool{}
	pair := func(fits func(*window, *observe.Window) bool) {
		for _, w := range p.windows {
			for _, live := range p.Session.Windows {
				if w.live == nil && !taken[live] && live.Record.Name != "" && len(live.Panes) > 0 && !isParking(live) && fits(w, live) {
					w.live, taken[live] = live, true
				}
			}
		}
	}
	pair(func(w *window, live *observe.Window) bool { return live.Record.Name == w.name })
	pair(func(w *window, live *observe.Window) bool {
		return slices.ContainsFunc(w.leaves, func(l *leaf) bool { return l.pane != nil && l.pane.Window == live })
	})
	p.nameNewPanes()
}

var notInUID = regexp.MustCompile(`[^\pL\pN]+`)

// UID is what a pane with this title and no id is first known by, if that is free.
func UID(title string) string {
	return strings.Trim(notInUID.ReplaceAllString(strings.ToLower(title), "-"), "-")
}

// nameNewPanes gives a UID to each declaration that has no pane. One whose pane
// was killed gets the old UID back, so that the window counts as unchanged.
func (p *planner) nameNewPanes() {
	used := map[string]bool{"": true}
	for pane := range p.Session.Panes() {
		used[pane.Identity.UID] = true
	}
	for _, w := range p.windows {
		for i, l := range w.leaves {
			if l.pane == nil && w.live != nil && len(w.live.Record.Panes) == len(w.leaves) && !used[w.live.Record.Panes[i]] {
				l.uid = w.live.Record.Panes[i]
				used[l.uid] = true
			}
		}
	}
	for _, l := range p.leaves {
		if l.uid != "" {
			continue
		}
		stem := l.ID
		if stem == "" || schema.Spawned(stem) {
			stem = UID(l.name)
		}
		for n := 2; used[l.uid]; n++ {
			if l.uid = stem; used[stem] {
				l.uid = strings.TrimPrefix(stem+"-"+strconv.Itoa(n), "-")
			}
		}
		used[l.uid] = true
	}
}
