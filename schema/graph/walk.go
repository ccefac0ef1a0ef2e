package graph

import "slices"

const maxCycles = 10

// chains is the longest chain of tasks that leads to each vertex. An edge that would
// close a circle is left out.
type chains struct {
	depth  map[*vertex]int // counting the vertex itself
	before map[*vertex]*vertex
	cycles [][]string
}

// walk follows what the roots need, through the vertices that count.
func walk(roots []*vertex, counts func(*vertex) bool) chains {
	c := chains{make(map[*vertex]int, len(roots)), make(map[*vertex]*vertex, len(roots)), [][]string{}}
	const entered = -1
	var path []*vertex
	var visit func(v *vertex)
	visit = func(v *vertex) {
		if _, seen := c.depth[v]; seen || !counts(v) {
			return
		}
		c.depth[v], path = entered, append(path, v)
		deepest := 0
		for _, need := range v.needs {
			if visit(need); c.depth[need] > deepest {
				deepest, c.before[v] = c.depth[need], need
			} else if c.depth[need] == entered && len(c.cycles) < maxCycles {
				c.cycles = append(c.cycles, idsOf(path[slices.Index(path, need):]))
			}
		}
		if c.depth[v], path = deepest, path[:len(path)-1]; !v.end {
			c.depth[v]++
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return c
}

// longest returns the tasks of the longest chain that ends in one of these, first to last.
func (c chains) longest(vertices []*vertex) (chain []*vertex) {
	var last *vertex
	for _, v := range vertices {
		if c.depth[v] > c.depth[last] {
			last = v
		}
	}
	for v := last; v != nil; v = c.before[v] {
		if !v.end {
			chain = append(chain, v)
		}
	}
	slices.Reverse(chain)
	return chain
}

func idsOf(vertices []*vertex) []string {
	ids := make([]string, len(vertices))
	for i, v := range vertices {
		ids[i] = v.ID
	}
	return ids
}
