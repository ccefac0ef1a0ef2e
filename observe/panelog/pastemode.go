package panelog

import (
	"bytes"
	"os"
	"slices"
)

var (
	enablePaste  = []byte("\x1b[?2004h")
	disablePaste = []byte("\x1b[?2004l")
)

// pasteModeTracker follows a pane's bracketed paste mode, which tmux reports only from 3.7 on.
type pasteModeTracker struct {
	log     Log
	enabled bool
	tail    []byte // the end of the last output, in which a sequence may have begun
}

func (t *pasteModeTracker) scan(output []byte) {
	t.tail = append(t.tail, output...)
	enabledAt, disabledAt := bytes.LastIndex(t.tail, enablePaste), bytes.LastIndex(t.tail, disablePaste)
	t.tail = slices.Delete(t.tail, 0, max(len(t.tail)-len(enablePaste)+1, 0))
	if enabled := enabledAt > disabledAt; enabledAt != disabledAt && enabled != t.enabled {
		t.enabled = enabled
		t.save()
	}
}

// save ignores errors: a full disk must not hold up the pane.
func (t *pasteModeTracker) save() {
	if t.enabled {
		_ = os.Remove(t.log.noPasteFile())
	} else {
		_ = os.WriteFile(t.log.noPasteFile(), nil, 0o600)
	}
}

func (l Log) noPasteFile() string { return string(l) + ".no-paste" }

// LacksBracketedPaste reports whether the recorded program has bracketed paste off. It is false if that is not known.
func (l Log) LacksBracketedPaste() bool {
	_, err := os.Stat(l.noPasteFile())
	return err == nil
}
