// Package observe finds out what is true now: the panes of a project's session,
// what runs in them, what each agent is doing, and which files have changed.
// It changes nothing in the workspace.
package observe
