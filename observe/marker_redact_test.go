package observe

import (
	"strings"
	"testing"
)

func TestRedactedEchoIsNoMarker(t *testing.T) {
	const sent = "Log in with TOKEN=abc123 and end with\nDONE\nor use hunter2-Zq9x and then\nDONE\nwith TOKEN=abc123 unset."
	for output, expected := range map[string]int{
		"Log in with TOKEN=*** and end with\nDONE\nor use *** and then\nDONE\nwith TOKEN=*** unset.": -1,
		"deployed with ***\nDONE": 1,
		"Log in with TOKEN=*** and end with\nDONE\nor use *** and then\nDONE\nwith TOKEN=*** unset.\nDONE": 5,
	} {
		if actual := findMarker("DONE", strings.Split(output, "\n"), sent); actual != expected {
			t.Errorf("marker index in %q is %d, expected %d", output, actual, expected)
		}
	}
}
