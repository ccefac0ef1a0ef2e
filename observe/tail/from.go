package tail

import (
	"bufio"
	"errors"
	"io"
	"math"
	"os"
)

// From calls each with every complete line after offset, and returns the offset at
// which to go on. The line is valid only during the call.
func From(path string, offset int64, each func(line []byte)) (next int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return offset, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	reader := bufio.NewReaderSize(io.NewSectionReader(file, offset, math.MaxInt64-offset), 128<<10)
	var long []byte
	for {
		line, err := reader.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			long = append(long, line...)
			continue
		case errors.Is(err, io.EOF):
			return offset, nil
		case err != nil:
			return offset, err
		case len(long) > 0:
			long = append(long, line...)
			line, long = long, long[:0]
		}
		offset += int64(len(line))
		each(line)
	}
}
