package state

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

func statDirectory(path string) (DirectoryID, error) {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return DirectoryID{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return DirectoryID{Inode: stat.Ino, Birth: max(stat.Btim.Nano(), 0), Device: uint64(stat.Dev)}, nil
}
