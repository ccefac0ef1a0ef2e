//go:build !race

package sim

const defaultSeeds = "1-1000"
