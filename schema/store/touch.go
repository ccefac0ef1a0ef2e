package store

import "golang.org/x/sys/unix"

// Touch sets the time of the project's folder to now, which raises a file event and changes no file.
func (s *Store) Touch() error { return unix.Utimes(s.root, nil) }
