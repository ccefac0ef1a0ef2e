package store

import (
	"fmt"
	"slices"
	"strings"
)

// shortestCycle returns the ids on the shortest way from start back to itself,
// with start at both ends, or nil if there is none.
func shortestCycle(start string, next func(id string) []string) []string {
	from := map[string]string{}
	for queue := []string{start}; len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		for _, to := range next(id) {
			if to == start {
				cycle := []string{start}
				for ; id != start; id = from[id] {
					cycle = append(cycle, id)
				}
				cycle = append(cycle, start)
				slices.Reverse(cycle)
				return cycle
			}
			if _, seen := from[to]; !seen {
				from[to] = id
				queue = append(queue, to)
			}
		}
	}
	return nil
}

// formatCycle leaves out the middle of a cycle that is too long to read.
func formatCycle(ids []string) string {
	const ends = 8
	if hidden := len(ids) - 2*ends; hidden > ends {
		ids = slices.Concat(ids[:ends], []string{fmt.Sprintf("(%d more)", hidden)}, ids[len(ids)-ends:])
	}
	return strings.Join(ids, " -> ")
}

// visit is a node's part in one run of knots.
type visit struct {
	order, low int32 // order is 0 until the node is reached
	edge       int32 // the next dependency to follow
	stacked    bool
}

// knots returns the groups of nodes that depend on each other. It is Tarjan's
// algorithm with a stack of its own, so a chain may be of any length.
func knots(nodes []*node) (groups [][]*node) {
	visits := make([]visit, len(nodes))
	var path, stack []*node
	var count int32
	enter := func(n *node) {
		count++
		visits[n.place] = visit{order: count, low: count, stacked: true}
		path, stack = append(path, n), append(stack, n)
	}
	for i, root := range nodes {
		if visits[i].order == 0 {
			enter(root)
		}
		for len(path) > 0 {
			n := path[len(path)-1]
			v := &visits[n.place]
			if int(v.edge) < len(n.deps) {
				dep := n.deps[v.edge]
				v.edge++
				if w := visits[dep.place]; w.order == 0 {
					enter(dep)
				} else if w.stacked {
					v.low = min(v.low, w.order)
				}
				continue
			}
			path = path[:len(path)-1]
			if v.low < v.order {
				parent := &visits[path[len(path)-1].place]
				parent.low = min(parent.low, v.low)
				continue
			}
			first := len(stack) - 1
			for ; stack[first] != n; first-- {
				visits[stack[first].place].stacked = false
			}
			v.stacked = false
			if group := stack[first:]; len(group) > 1 || slices.Contains(n.deps, n) {
				groups = append(groups, slices.Clone(group))
			}
			stack = stack[:first]
		}
	}
	return groups
}
