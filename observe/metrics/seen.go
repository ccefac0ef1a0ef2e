package metrics

import (
	"encoding/binary"
	"hash/fnv"
)

// seen holds a hash of the id of each recent reply, since a fork of a conversation
// begins with a copy of it.
type seen []byte

const (
	hashSize = 8
	// maxSeen reaches back further than a fork can: copies from before its process
	// started count for nobody anyway.
	maxSeen = 100_000 * hashSize
)

// found is a reply that may be a copy of one that was counted.
type found struct {
	id   string
	more bool
	spell
}

// sift returns the replies that are no copies, and remembers them.
func (s *seen) sift(replies []found) (spells []spell) {
	if len(replies) == 0 {
		return nil
	}
	// There are far fewer new ones than old ones, so the set is made of those.
	hashes, counted := make([]uint64, len(replies)), make(map[uint64]bool, len(replies))
	for i, r := range replies {
		h := fnv.New64a()
		h.Write([]byte(r.id))
		hashes[i] = h.Sum64()
		counted[hashes[i]] = false
	}
	for old := *s; len(old) >= hashSize; old = old[hashSize:] {
		h := binary.LittleEndian.Uint64(old)
		if _, isNew := counted[h]; isNew {
			counted[h] = true
		}
	}
	copies := map[uint64]bool{} // the rest of a copy is a copy too
	for i, r := range replies {
		h := hashes[i]
		if !r.more {
			copies[h] = counted[h]
		}
		if copies[h] {
			continue
		}
		if spells = append(spells, r.spell); !counted[h] {
			*s, counted[h] = binary.LittleEndian.AppendUint64(*s, h), true
		}
	}
	*s = (*s)[max(len(*s)-maxSeen, 0):]
	return spells
}
