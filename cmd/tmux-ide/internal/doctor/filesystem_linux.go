package doctor

import "golang.org/x/sys/unix"

// sharedFileSystem names the kind that holds dir, if another machine or a host can write to it.
func sharedFileSystem(dir string) string {
	var fs unix.Statfs_t
	_ = unix.Statfs(dir, &fs) // then it is of no kind
	return map[uint32]string{
		unix.NFS_SUPER_MAGIC: "NFS", unix.CIFS_SUPER_MAGIC: "SMB", unix.SMB2_SUPER_MAGIC: "SMB",
		unix.V9FS_MAGIC: "9P (such as a Windows drive in WSL)", unix.FUSE_SUPER_MAGIC: "FUSE",
	}[uint32(fs.Type)]
}
