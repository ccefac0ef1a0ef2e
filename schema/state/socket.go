package state

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// maxSocketPath is the longest socket path that macOS takes; Linux takes 107.
const maxSocketPath = 103

// Socket is the path of the socket that belongs to a state folder.
func Socket(dir string) string {
	if path := filepath.Join(dir, "socket"); len(path) <= maxSocketPath {
		return path
	}
	return filepath.Join("/tmp", "tmux-ide-"+strconv.Itoa(os.Getuid()), Digest(dir))
}

// Private checks that only this user can enter the folder.
func Private(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || !info.IsDir() || int(stat.Uid) != os.Getuid() || info.Mode().Perm()&0o077 != 0 {
		return fmt.Errorf("%s must be a folder that only you can enter (mode 700)", dir)
	}
	return nil
}
