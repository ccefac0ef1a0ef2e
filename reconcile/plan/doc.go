// Package plan decides what to do. Make compares desired with observed state
// and returns the actions that bring them together, what is waiting and why,
// and when to look again.
//
// Nothing here does I/O or remembers an earlier call, so the same plan serves
// the loop, the dry run, status and explain. Once a plan has been carried out,
// the next one is empty.
package plan
