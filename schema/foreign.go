package schema

import (
	"strings"

	"tmux-ide/schema/internal/document"
)

// ParseText reads another tool's file as ours are read, and gives it as UTF-8 with
// LF line endings. With any diagnostic, the text is empty.
func ParseText(file string, data []byte) (string, Diagnostics) {
	doc, lines := document.Text(data)
	return strings.Join(lines, "\n"), diagnose(file, doc)
}

// JSONFaults says where and why a file is not JSON.
func JSONFaults(file string, data []byte) Diagnostics { return diagnose(file, document.JSON(data)) }
