package git

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"
)

// reftableHead is the constant content of the HEAD file in a repository with reftable storage.
const reftableHead = "ref: refs/heads/.invalid"

// reftableTimeout bounds each query for a reftableState.
const reftableTimeout = 5 * time.Second

// reftableState holds the refs of a checkout that other repositories keep in files.
type reftableState struct {
	tables string // the content of tables.list, which changes with each ref update
	branch string
	// picking means that CHERRY_PICK_HEAD or REVERT_HEAD exists.
	picking bool
}

// reftableCache maps a Repo to its last reftableState, so that an idle loop starts no git.
var reftableCache sync.Map

func (r Repo) readReftable() reftableState {
	state := reftableState{tables: r.read("reftable/tables.list")}
	cached, _ := reftableCache.Load(r)
	if last, ok := cached.(reftableState); ok && last.tables == state.tables {
		return last
	}
	answered := true
	query := func(args ...string) string {
		g := Runner{Dir: string(r), Timeout: reftableTimeout}
		output, err := g.Run(context.Background(), append([]string{"--git-dir=."}, args...)...)
		failure, exited := errors.AsType[*Error](err)
		answered = answered && (err == nil || exited && failure.Status == 1) // status 1 means no such ref
		return output
	}
	state.branch = strings.TrimPrefix(query("symbolic-ref", "--quiet", "HEAD"), "refs/heads/")
	for _, ref := range []string{"CHERRY_PICK_HEAD", "REVERT_HEAD"} {
		state.picking = state.picking || query("rev-parse", "--quiet", "--verify", ref) != ""
	}
	if answered {
		reftableCache.Store(r, state)
	}
	return state
}
