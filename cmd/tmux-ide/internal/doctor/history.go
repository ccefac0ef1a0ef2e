package doctor

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// history tells from git which of several files a reference was written for. Whatever git
// cannot say counts as not known.
type history struct {
	// ask runs git once for each question, and is empty if that fails.
	ask func(args ...string) (output string, ok bool)
	// tasks holds the versions of task files, by blob.
	tasks map[string]*schema.Task
}

func newHistory(ctx context.Context, root string) *history {
	type answer struct {
		output string
		ok     bool
	}
	answers := map[string]answer{}
	return &history{tasks: map[string]*schema.Task{}, ask: func(args ...string) (string, bool) {
		key := strings.Join(args, "\x00")
		a, asked := answers[key]
		if !asked {
			if output, err := (git.Runner{Dir: root}).Run(ctx, args...); err == nil {
				a = answer{output, true}
			}
			answers[key] = a
		}
		return a.output, a.ok
	}}
}

// trace finds the commits that added the reference, and takes the candidates that were alone
// in one. A commit that has several says nothing, and outdates those that it descends from.
// The commit from which it was rebased or squashed is no such ancestor, and still counts.
func (h *history) trace(ref store.Reference) (meant []store.Record) {
	alone := map[string]store.Record{}
	var unclear []string
	for _, c := range h.commits(ref.ID) {
		if !h.refers(c.after, ref) || h.refers(c.before, ref) {
			continue
		}
		if present := h.present(c.id, ref); len(present) == 1 {
			alone[c.id] = present[0]
		} else {
			unclear = append(unclear, c.id)
		}
	}
	for id, record := range alone {
		outdated := slices.ContainsFunc(unclear, func(later string) bool {
			_, descends := h.ask("merge-base", "--is-ancestor", id, later)
			return descends
		})
		if !outdated && !slices.Contains(meant, record) {
			meant = append(meant, record)
		}
	}
	return meant
}

// commit is one that changed task files, with their blobs.
type commit struct {
	id            string
	before, after []string
}

// commits lists those that added or removed a mention of an id. The parts of a stash are left
// out, as they hold only some of the files that there were.
func (h *history) commits(id string) (commits []commit) {
	args := []string{
		"log", "--all", "--reflog", "--full-history", "--no-merges", "--no-renames", "--no-show-signature", "--no-textconv", "--no-color",
		"--invert-grep", "--grep=^index on ", "--grep=^untracked files on ", "--root", "--raw", "--no-abbrev", "--format=%H",
		"-G" + mention(id),
	}
	if head, merging := h.ask("rev-parse", "--quiet", "--verify", "MERGE_HEAD"); merging {
		args = append(args, head)
	}
	log, _ := h.ask(append(args, "--", string(store.TaskFolder))...)
	for line := range strings.Lines(log) {
		switch fields := strings.Fields(line); {
		case len(fields) == 1:
			commits = append(commits, commit{id: fields[0]})
		case len(fields) > 4 && len(commits) > 0:
			c := &commits[len(commits)-1]
			c.before, c.after = append(c.before, fields[2]), append(c.after, fields[3])
		}
	}
	return commits
}

// mention matches an id as a string, a number or a word in a list, and not as part of a time.
func mention(id string) string {
	return `(^|[[:space:]",[]|":)` + regexp.QuoteMeta(id) + `([][:space:]",}]|$)`
}

// refers reports whether one of the blobs is the task, with the reference.
func (h *history) refers(blobs []string, ref store.Reference) bool {
	return slices.ContainsFunc(blobs, func(blob string) bool {
		t, read := h.tasks[blob]
		if !read {
			t, _ = schema.ParseTask("", h.blob(blob))
			h.tasks[blob] = t
		}
		return slices.Contains(ref.Folder.References(t), ref.ID) && ref.From.Likeness(store.RecordOf(t)) > 0
	})
}

func (h *history) blob(id string) []byte {
	if strings.Trim(id, "0") == "" {
		return nil // the file was added or removed
	}
	content, _ := h.ask("cat-file", "blob", id)
	return []byte(content)
}

// present returns the candidates that a commit holds, under any name.
func (h *history) present(commit string, ref store.Reference) (present []store.Record) {
	listing, _ := h.ask("grep", "--no-color", "--no-full-name", "-l", "-z", "-E", "-e", `"id"[[:space:]]*:[[:space:]]*"?`+regexp.QuoteMeta(ref.ID), commit, "--", string(ref.Folder))
	named, _ := h.ask("ls-tree", "--name-only", "-z", commit, "--", string(ref.Folder)+"/")
	for _, file := range strings.Split(named, "\x00") {
		if !strings.HasPrefix(path.Base(file), ref.ID) && !strings.Contains(listing, ":"+file+"\x00") {
			continue
		}
		then := ref.Folder.ParseRecord(file, h.blob(commit+":./"+file))
		if then.ID != ref.ID || ref.From.ID == ref.ID && ref.From.Likeness(then) > 0 {
			continue
		}
		like := slices.DeleteFunc(slices.Clone(ref.Candidates), func(c store.Record) bool { return c.Likeness(then) == 0 })
		if len(like) == 0 {
			return nil // it may be any of them, under an earlier title
		}
		present = append(present, like...)
	}
	return present
}
