package doctor

import "golang.org/x/sys/unix"

// sharedFileSystem names the kind that holds dir, if another machine can write to it.
func sharedFileSystem(dir string) string {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil || fs.Flags&unix.MNT_LOCAL != 0 {
		return ""
	}
	return unix.ByteSliceToString(fs.Fstypename[:])
}
