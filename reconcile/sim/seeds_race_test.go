//go:build race

package sim

// The race detector makes each mission several times slower.
const defaultSeeds = "1-250"
