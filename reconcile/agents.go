package reconcile

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tmux-ide/observe"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
)

// MaxMessage is the most that can be sent at once, in bytes.
const MaxMessage = 256 << 10

// address turns a request about one pane into desired state or an intent.
func (l *Loop) address(ctx context.Context, request *Request) error {
	switch request.Op {
	case OpSpawn:
		return l.spawn(request.Spawn)
	case OpDespawn:
		return l.despawn(request.Target)
	case OpSend, OpRestartAgent:
	default:
		return nil
	}
	o, err := l.think(ctx, plan.Intent{})
	if err != nil {
		return err
	}
	found, err := l.briefView(o).Find(request.Target)
	if err != nil {
		return err
	}
	if found.Host != "" {
		return l.sendAway(o, found, request)
	}
	pane := o.observed.Session.Pane(found.ID)
	if request.Op == OpSend {
		return l.send(ctx, pane, request)
	}
	if !pane.IsAgent() || !found.Declared {
		return schema.Failf(schema.CodeUsage, "%s is not a declared agent", found.Title)
	}
	request.Intent.Restart = pane.ID
	return nil
}

func typable(message plan.Message) (plan.Message, error) {
	switch message.Text = prompt.Typable(message.Text); {
	case strings.TrimSpace(message.Text) == "":
		return message, schema.Failf(schema.CodeUsage, "the message is empty")
	case len(message.Text) > MaxMessage:
		return message, schema.Failf(schema.CodeUsage, "the message is over %d KiB; put it in a file, and send the file's name", MaxMessage>>10)
	}
	return message, nil
}

// sendAway queues a message for a worker's agent, which can be given only prompts.
func (l *Loop) sendAway(o outlook, found Pane, request *Request) error {
	message, err := typable(request.Message)
	switch {
	case request.Op != OpSend || message.Raw:
		return schema.Failf(schema.CodeUsage, "%s is on %s, and a worker takes prompts and no commands; do that there", found.Title, found.Host)
	case l.briefView(o).AgentIn(found).Kind == schema.AgentExec:
		return takesNoMessages(found.Title)
	case err != nil:
		return err
	}
	message.To = found.UID
	return l.memory.Queue(message)
}

func takesNoMessages(agent string) error {
	return schema.Failf(schema.CodeUsage, "%s runs one process per task, and takes no messages; create a task for it", agent)
}

// send queues a message for an agent. Any other pane is typed into at once.
func (l *Loop) send(ctx context.Context, pane *observe.Pane, request *Request) error {
	message, err := typable(request.Message)
	switch {
	case err != nil:
		return err
	case pane.Identity.Agent == schema.AgentExec:
		return takesNoMessages(plan.Name(pane))
	case pane.IsAgent():
		message.To = pane.Identity.UID
		return l.memory.Queue(message)
	case pane.Ours() && pane.Identity.Agent != schema.AgentNone:
		return schema.Failf(schema.CodeConflict, "%s has not started, and a shell holds its place; nothing was sent; see tmux-ide explain %[1]q", plan.Name(pane))
	case message.Notice:
		return schema.Failf(schema.CodeUsage, "%s is not an agent, so a notice would run as a command there; use send if that is what you mean", plan.Name(pane))
	}
	if err := l.observer.Inspect(ctx, l.runner(), []*observe.Pane{pane}, time.Now()); err != nil {
		return err
	}
	if pane.ShowsDialog() {
		return schema.Failf(schema.CodeConflict, "%s shows an agent's dialog, which Enter would answer; nothing was sent", plan.Name(pane))
	}
	message.To = pane.ID
	request.Intent.Type = message
	return nil
}

// spawned is the agents that were added from the command line, and ide.yml with them.
type spawned struct {
	list         []schema.Spawn
	base, merged *schema.Config
}

func (l *Loop) spawnedFile() string { return filepath.Join(state.Project(l.root), "spawned.json") }

// config is the last good ide.yml with the spawned agents, or nil.
func (l *Loop) config() *schema.Config {
	if s := &l.spawned; s.base != l.source.config {
		s.base, s.merged = l.source.config, l.source.config.WithSpawned(s.list)
	}
	return l.spawned.merged
}

func (l *Loop) spawn(s schema.Spawn) error {
	if l.config() == nil {
		return l.source.check()
	}
	pane, err := s.Pane(l.config())
	if err != nil {
		return err
	}
	if s.Name = pane.Title; l.config().Declares(s.Name) {
		return schema.Failf(schema.CodeExists, "there is already a pane named %s; tmux-ide send talks to it", s.Name)
	}
	return l.saveSpawned(append(slices.Clone(l.spawned.list), s))
}

func (l *Loop) despawn(name string) error {
	rest := slices.DeleteFunc(slices.Clone(l.spawned.list), func(s schema.Spawn) bool { return s.Name == name })
	if len(rest) == len(l.spawned.list) {
		return schema.Failf(schema.CodePaneNotFound, "no spawned agent is named %s; one that ide.yml declares is removed there", name)
	}
	return l.saveSpawned(rest)
}

func (l *Loop) saveSpawned(list []schema.Spawn) error {
	if err := state.SyncJSON(l.spawnedFile(), list); err != nil {
		return schema.Failf(schema.CodeWriteError, "%v", err)
	}
	l.spawned = spawned{list: list}
	return nil
}
