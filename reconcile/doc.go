// Package reconcile is the loop: it reads a project's files and its session,
// has package plan compare them, and has package apply act on the result.
//
// The loop is level-triggered. File events, tmux notifications and timers only
// wake it, and each pass starts from the present state, so a Loop can be
// killed and opened again at any moment.
//
// A project has one driver at a time, which holds its lock: the daemon,
// `reconcile --watch`, or a command that converges once. Do takes a Request to
// that driver, and becomes the driver if there is none.
package reconcile
