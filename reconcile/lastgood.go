package reconcile

import "tmux-ide/schema/store"

// LastGood returns the last valid ide.yml that the project's loop took up, or nil.
// A session keeps to that while its file is missing, empty or wrong.
func LastGood(root string) []byte { return newSource(store.Open(root)).lastGood.Text }
