package git

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

const linkMode = "120000"

// Contents returns what a commit holds at these paths, by their paths from Dir. A link within the
// repository stands for its file.
func (r Runner) Contents(ctx context.Context, commit string, paths ...string) (map[string][]byte, error) {
	entries, err := r.List(ctx, append([]string{"ls-tree", "-r", "-z", commit, "--"}, paths...)...)
	if err != nil {
		return nil, err
	}
	_, top := FindTop(r.Dir)
	var names []string
	r.Input = []byte{}
	for _, entry := range entries {
		about, name, _ := strings.Cut(entry, "\t")
		if strings.Contains(name, "\n") {
			continue
		}
		// For a path git reads the whole folder again, so only a link goes by that.
		object := about[strings.LastIndexByte(about, ' ')+1:]
		if strings.HasPrefix(about, linkMode) {
			path, _ := filepath.Rel(top, filepath.Join(r.Dir, name)) // it is below top
			object = commit + ":" + path
		}
		names, r.Input = append(names, name), fmt.Appendln(r.Input, object)
	}
	out, err := r.Run(ctx, "cat-file", "--batch=%(objecttype) %(objectsize)", "--buffer", "--follow-symlinks")
	files := map[string][]byte{}
	for _, name := range names {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		kind, length, _ := strings.Cut(header, " ")
		size, _ := strconv.Atoi(length) // what is missing has no content
		if size > len(out) {
			break
		}
		if kind == "blob" {
			files[name] = []byte(out[:size])
		}
		if out = out[size:]; !strings.HasSuffix(header, " missing") {
			out = strings.TrimPrefix(out, "\n")
		}
	}
	return files, err
}
