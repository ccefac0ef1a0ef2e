package reconcile

import (
	"context"
	"os"
	"strings"

	"tmux-ide/observe/git"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// Preview plans what the ide.yml and .tasks of a git revision would do to the session. It
// changes nothing, and leaves the loop that may be running out of it.
func Preview(ctx context.Context, root, rev string, intent plan.Intent) (*View, error) {
	g := git.Runner{Dir: root}
	if git.Find(root) == "" {
		return nil, schema.Failf(schema.CodeUsage, "--rev needs a git repository, and %s is not in one", root)
	}
	commit, err := g.Run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev)
	if err == nil {
		commit, err = g.Run(ctx, "rev-parse", "--verify", "--quiet", commit+"^{commit}")
	}
	if err != nil {
		return nil, schema.Failf(schema.CodeNotFound, "git has no revision %s", rev)
	}
	files, err := g.Contents(ctx, commit, store.Declared...)
	if err != nil {
		return nil, gitFailure(err)
	}
	dir, err := os.MkdirTemp("", "tmux-ide-preview")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	l := newLoop(root)
	preview, err := l.store.Preview(dir, files)
	if err != nil {
		return nil, err
	}
	if err := l.source.suppose(preview, rev); err != nil {
		return nil, err
	}
	// A checkout leaves a .tasks that git has never been given as it is.
	if tracked, _ := g.List(ctx, "ls-files", "-z", "--", ".tasks"); preview.Has(".tasks") || len(tracked) > 0 {
		l.tasks = preview.NewReader()
	}
	intent.Explain = true
	return l.look(ctx, intent)
}

// suppose takes another store's ide.yml for the project's.
func (s *source) suppose(other *store.Store, rev string) error {
	file, err := other.ReadConfig()
	if err != nil {
		failure := schema.AsFailure(err)
		return schema.Failf(failure.Code, "%s", strings.ReplaceAll(failure.Message, other.Root(), rev))
	}
	s.file.Name, s.unread, s.fromRevision = rev+":"+file.Name, nil, true
	s.config, s.problems = schema.ParseConfig(s.file.Name, file.Data)
	return s.check()
}
