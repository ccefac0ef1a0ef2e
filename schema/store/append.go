package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// appendOnce adds an entry to the end of a file that does not have it yet. A file that
// would pass the limit is first set aside, under a name with the time in it.
func (s *Store) appendOnce(path, heading, entry string) error {
	abs := s.abs(path)
	text, _, err := readFile(abs)
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // UTF-16 cannot be added to
	switch have, ext := strings.ReplaceAll(string(text), "\r\n", "\n"), filepath.Ext(path); {
	case strings.Contains(have, entry):
		return nil
	case errors.Is(err, errTooLarge) || have != "" && len(text)+len(entry) >= maxFileSize:
		if !s.rename(path, strings.TrimSuffix(path, ext)+time.Now().UTC().Format("-20060102-150405")+ext) {
			return writeFailure(path, errTooLarge)
		}
		text, entry = nil, heading+entry
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return readFailure(path, err)
	case have == "":
		entry = heading + entry
	case !strings.HasSuffix(have, "\n"):
		entry = "\n" + entry
	}
	if err = os.MkdirAll(filepath.Dir(abs), 0o777); err == nil {
		err = replaceFile(abs, append(text, entry...))
	}
	if err != nil {
		return writeFailure(path, err)
	}
	return nil
}
