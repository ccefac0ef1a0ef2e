// Package tail reads the end of a file that another process appends lines to.
package tail

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
)

// Lines returns the complete lines within a file's last size bytes, and whether
// that is all of it. A file that does not exist has none.
func Lines(path string, size int64) (lines [][]byte, whole bool, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, true, nil
	} else if err != nil {
		return nil, false, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	from := max(info.Size()-size, 0)
	data := make([]byte, info.Size()-from)
	n, err := file.ReadAt(data, from)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	lines = bytes.Split(data[:n], []byte("\n"))
	if lines = lines[:len(lines)-1]; from > 0 && len(lines) > 0 {
		lines = lines[1:]
	}
	return lines, from == 0, nil
}
