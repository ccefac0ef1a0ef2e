package approval

import (
	"maps"
	"slices"

	"tmux-ide/reconcile/plan"
)

// Relocate keeps each pane approved, pending or retained after the project has moved, although its digests cover the
// root. in describes the project at its new root.
func (s *Store) Relocate(in Input, relocation plan.Relocation) {
	if in.Desired.Config == nil {
		return
	}
	s.migrate(in)
	for _, digest := range slices.Collect(maps.Keys(s.approved)) {
		if translated := relocation.TranslateDigest(digest); translated != digest {
			s.approveDigest(translated)
		}
	}
	s.Pending, s.Retained = translateSet(s.Pending, relocation), translateSet(s.Retained, relocation)
	declared := make([]string, len(s.Declared))
	for i, key := range s.Declared {
		declared[i] = relocation.TranslateDigest(key)
	}
	s.Declared, s.dirty = declared, true
}

func translateSet(set map[string]bool, relocation plan.Relocation) map[string]bool {
	translated := make(map[string]bool, len(set))
	for digest, value := range set {
		translated[relocation.TranslateDigest(digest)] = value
	}
	return translated
}
