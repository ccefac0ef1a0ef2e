package cli

import (
	"encoding/json"
	"fmt"
	"io"
)

// emit prints value under --json, and otherwise calls text.
func emit[T any](a *app, value T, text func(w io.Writer)) error {
	if a.json {
		return writeJSON(a.stdout, value)
	}
	text(a.stdout)
	return nil
}

// emitLine prints value under --json, and otherwise one line.
func emitLine[T any](a *app, value T, line string) error {
	return emit(a, value, func(w io.Writer) { fmt.Fprintln(w, plain(line)) })
}

// emitVerdict is emit for a result that decides the exit status.
func emitVerdict[T any](a *app, value T, ok bool, text func(w io.Writer)) error {
	err := emit(a, value, text)
	if err == nil && !ok {
		return exitCode(1)
	}
	return err
}

func writeJSON[T any](w io.Writer, value T) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(value)
}
