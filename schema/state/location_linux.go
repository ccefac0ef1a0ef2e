package state

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

func statDirectory(path string) (DirectoryID, error) {
	var extended unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &extended)
	if err == nil && extended.Mask&unix.STATX_BTIME != 0 && extended.Btime.Sec != 0 {
		return DirectoryID{Inode: extended.Ino, Birth: extended.Btime.Sec*1e9 + int64(extended.Btime.Nsec)}, nil
	}
	var stat unix.Stat_t // some kernels and sandboxes have no statx
	if err := unix.Stat(path, &stat); err != nil {
		return DirectoryID{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return DirectoryID{Inode: stat.Ino, Device: stat.Dev}, nil
}
