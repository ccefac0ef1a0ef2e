package approval

import (
	"context"
	"encoding/hex"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

// source is a file, or a directory of goals or tasks, whose versions are read from git.
type source struct {
	runner  git.Runner // in the directory that has it
	name    string
	kind    fileKind
	desired plan.Desired
}

// version is what one blob of a source holds.
type version struct {
	digests  []string // of its items and their parts
	declared []string // the DeclarationKeys of an ide.yml
	// unparsed is the normalized text of a blob with errors, which may still be where an item came from.
	unparsed string
}

func (v *version) mentions(text string) bool {
	text = normalize(text)
	return text != "" && strings.Contains(v.unparsed, text)
}

// normalize drops what YAML, JSON and Markdown add around and within a value.
func normalize(text string) string {
	text = strings.NewReplacer(`\n`, "", `\t`, "", `\r`, "").Replace(text)
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("\"'`\\\x00", r) {
			return -1
		}
		return r
	}, text)
}

// maxCachedObjects bounds history. Past it, the cache is emptied.
const maxCachedObjects = 200_000

// history caches the versions that git objects hold, which never change. An abandoned lookup
// may still be using it when the next one starts.
type history struct {
	mu       *sync.Mutex
	versions map[string][]*version // by blob id, or by tree id for a directory
}

func newHistory() history { return history{mu: &sync.Mutex{}, versions: map[string][]*version{}} }

// readRecent returns the versions of the source in each recent commit.
func (h history) readRecent(ctx context.Context, s source) (map[string][]*version, error) {
	commits, err := s.runner.ListRecentCommits(ctx)
	if err != nil {
		return nil, err
	}
	return h.read(ctx, s, commits)
}

// read returns the versions of the source in each of the revisions.
func (h history) read(ctx context.Context, s source, revisions []string) (map[string][]*version, error) {
	names := make([]string, len(revisions))
	for i, revision := range revisions {
		names[i] = revision + ":./" + s.name
	}
	ids, err := s.runner.ResolveObjects(ctx, names)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.versions) > maxCachedObjects {
		clear(h.versions)
	}
	load := h.loadBlobs
	if s.kind == goalFile || s.kind == taskFile {
		load = h.loadTrees
	}
	if err := load(ctx, s, ids); err != nil {
		return nil, err
	}
	versions := map[string][]*version{}
	for i, id := range ids {
		versions[revisions[i]] = h.versions[id]
	}
	return versions, nil
}

func (h history) readUncached(ctx context.Context, s source, ids []string) (map[string]string, error) {
	uncached := map[string]bool{}
	for _, id := range ids {
		if _, cached := h.versions[id]; !cached && id != "" {
			uncached[id] = true
		}
	}
	return s.runner.ReadObjects(ctx, slices.Collect(maps.Keys(uncached)))
}

func (h history) loadBlobs(ctx context.Context, s source, ids []string) error {
	blobs, err := h.readUncached(ctx, s, ids)
	if err != nil {
		return err
	}
	for id, content := range blobs {
		h.versions[id] = []*version{parseVersion(s, content)}
	}
	return nil
}

func (h history) loadTrees(ctx context.Context, s source, ids []string) error {
	trees, err := h.readUncached(ctx, s, ids)
	if err != nil {
		return err
	}
	for id, content := range trees {
		blobs := listRecordBlobs(content, len(id)/2)
		if err := h.loadBlobs(ctx, s, blobs); err != nil {
			return err
		}
		var versions []*version
		for _, blob := range blobs {
			versions = append(versions, h.versions[blob]...)
		}
		h.versions[id] = slices.DeleteFunc(versions, func(v *version) bool { return v.digests == nil && v.unparsed == "" })
	}
	return nil
}

// listRecordBlobs returns the ids of the JSON files in a raw tree, whose entries are
// "mode name", a NUL, and an id of idSize bytes.
func listRecordBlobs(tree string, idSize int) (ids []string) {
	for {
		entry, rest, found := strings.Cut(tree, "\x00")
		if !found || len(rest) < idSize {
			return ids
		}
		if strings.HasPrefix(entry, "100") && strings.HasSuffix(strings.ToLower(entry), ".json") {
			ids = append(ids, hex.EncodeToString([]byte(rest[:idSize])))
		}
		tree = rest[idSize:]
	}
}

func parseVersion(s source, content string) *version {
	v := &version{}
	items, parsed := parseItems(s, []byte(content), v)
	if !parsed {
		v.unparsed = normalize(content)
	}
	for _, item := range items {
		v.digests = append(v.digests, item.Digest)
		for _, part := range item.Parts {
			v.digests = append(v.digests, part.Digest)
		}
	}
	return v
}

// parseItems also sets v.declared for an ide.yml.
func parseItems(s source, data []byte, v *version) (items []plan.Item, parsed bool) {
	switch s.kind {
	case configFile:
		if s.desired.Config, _ = schema.ParseConfig(s.name, data); s.desired.Config != nil {
			v.declared = s.desired.DeclarationKeys()
			return s.desired.ConfigItems(), true
		}
	case contractFile:
		contract, _ := schema.ParseContract(s.name, data)
		return plan.CheckItems(contract), contract != nil
	case missionFile:
		mission, _ := schema.ParseMission(s.name, data)
		return plan.MissionItems(mission), mission != nil
	case verdictFile:
		validation, _ := schema.ParseValidationState(s.name, data)
		return plan.VerdictItems(validation, nil), validation != nil
	case goalFile:
		if goal, _ := schema.ParseGoal(s.name, data); goal != nil {
			return plan.GoalItems(goal), true
		}
	case taskFile:
		if task, _ := schema.ParseTask(s.name, data); task != nil {
			return plan.TaskItems(task), true
		}
	}
	return nil, false
}
