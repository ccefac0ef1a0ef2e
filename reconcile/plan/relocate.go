package plan

import (
	"maps"
	"strings"
)

// Relocation translates what was recorded under a project's former root.
type Relocation struct {
	From, To string
	digests  map[string]string
}

// NewRelocation returns the translation from formerRoot to root for the panes of each of the configurations.
func NewRelocation(formerRoot, root string, configurations ...Desired) Relocation {
	relocation := Relocation{From: formerRoot, To: root, digests: map[string]string{}}
	for _, desired := range configurations {
		if desired.Config != nil {
			maps.Copy(relocation.digests, desired.mapDigests(formerRoot, root))
		}
	}
	return relocation
}

// mapDigests maps each digest that covers a pane's directory from its value at formerRoot to its value at root.
func (d Desired) mapDigests(formerRoot, root string) map[string]string {
	former := d
	former.Root, d.Root = formerRoot, root
	formerPanes := former.declared()
	digests := map[string]string{}
	for i, pane := range d.declared() {
		digests[formerPanes[i].spec] = pane.spec
		digests[formerPanes[i].approval()] = pane.approval()
	}
	return digests
}

// TranslateDigest returns a pane's spec, approval digest or declaration key at the new root. Any other is unchanged.
func (r Relocation) TranslateDigest(digest string) string {
	prefixLength := strings.LastIndexByte(digest, ':') + 1 // that of a PaneKeyPrefix
	if translated, ok := r.digests[digest[prefixLength:]]; ok {
		return digest[:prefixLength] + translated
	}
	return digest
}

// TranslatePath returns path under the new root if it is under the former one, and otherwise path.
func (r Relocation) TranslatePath(path string) string {
	if strings.HasPrefix(path+"/", r.From+"/") {
		return r.To + strings.TrimPrefix(path, r.From)
	}
	return path
}
