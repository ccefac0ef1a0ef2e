package reconcile

import (
	"cmp"
	"log/slog"
	"slices"

	"tmux-ide/reconcile/fleet"
	"tmux-ide/reconcile/plan"
	"tmux-ide/reconcile/prompt"
	"tmux-ide/reconcile/spool"
	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// obey is a worker's. What fails here the worker goes on lacking, and is sent again.
func (l *Loop) obey(order fleet.Order) {
	if !l.link.Obeys(order.Term) {
		return
	}
	var err error
	switch held := l.board().ByID; {
	case order.Assign != nil && order.Assign.Task != nil:
		if have := held[order.Assign.Task.ID]; have == nil || fleet.StageOf(have) != fleet.StageOf(order.Assign.Task) {
			err = l.hold(*order.Assign)
		}
	case held[order.Drop] != nil:
		l.tasks.Refresh(l.link.home.Drop(held[order.Drop]))
	case order.Message != nil:
		// The queue has only agents' messages, and this one is never taken for a command.
		m := order.Message
		err = l.memory.Queue(plan.Message{Key: m.Key, To: m.To, Text: prompt.Typable(m.Text), NoEnter: m.NoEnter})
	case order.Answer != nil:
		err = l.takeAnswer(*order.Answer)
	}
	if err != nil {
		slog.Error("an order from the controller", "project", l.root, "error", err)
	}
}

func (l *Loop) hold(assignment fleet.Assignment) error {
	path, err := l.link.home.Hold(assignment)
	l.tasks.Refresh(path)
	return err
}

// takeAnswer ends the worker's part in an attempt that the controller has seen the end of.
func (l *Loop) takeAnswer(answer fleet.Answer) error {
	request, open := l.link.home.Answer(answer)
	op, reply := request.Task, answer.Reply
	if !open || op == nil || !slices.Contains(plan.EndingOps, op.Kind) {
		return nil
	}
	switch t := l.board().ByID[op.ID]; {
	case t == nil || t.LastAttempt().Number != op.Attempt || t.Status != schema.InProgress:
	case reply.Task != nil && reply.Task.Status == schema.Review && reply.Task.LastAttempt().Git.Branch != "":
		return l.hold(fleet.Assignment{Task: reply.Task})
	case reply.Failure == nil || reply.Failure.Code == schema.CodeStaleAttempt:
		l.tasks.Refresh(l.link.home.Drop(t))
	}
	return nil
}

// answers are the controller's latest, for a petition that comes again before its answer has arrived.
type answers struct {
	byID  map[string]spool.Reply
	order []string
}

func (a *answers) keep(id string, reply spool.Reply) {
	const most = 1000
	if a.byID == nil {
		a.byID = map[string]spool.Reply{}
	}
	if a.byID[id], a.order = reply, append(a.order, id); len(a.order) > most {
		delete(a.byID, a.order[0])
		a.order = a.order[1:]
	}
}

// grant is the controller's. Even across a restart a petition counts once: a result names its
// attempt, and a new task, goal, milestone or mission keeps the petition's id.
func (l *Loop) grant(petition fleet.Petition) {
	link := l.link.Link
	answer := func(reply spool.Reply) {
		link.Send(petition.Worker, "", fleet.Order{Answer: &fleet.Answer{ID: petition.ID, Reply: reply}})
	}
	if petition.Request.Files {
		go func() { answer(spool.Reply{Files: l.store.Files()}) }()
		return
	}
	if id := petition.Request.Show; id != "" {
		go func() {
			if _, task, err := l.store.Focus(id); err != nil {
				answer(spool.Reply{Failure: schema.AsFailure(err)})
			} else {
				answer(spool.Reply{Task: task})
			}
		}()
		return
	}
	reply, known := l.link.answers.byID[petition.ID]
	if !known {
		var err error
		if reply, err = l.carryOut(petition); err != nil {
			reply = spool.Reply{Failure: schema.AsFailure(err)}
		}
		// The result is kept on the worker, and comes again, until it can be written here.
		if err != nil && reply.Failure.Code == schema.CodeWriteError {
			return
		}
		l.link.answers.keep(petition.ID, reply)
	}
	answer(reply)
}

func (l *Loop) carryOut(petition fleet.Petition) (reply spool.Reply, err error) {
	board := l.board()
	from := func(by schema.AgentRef) schema.AgentRef {
		if by.ID == "" {
			return by
		}
		by.Host, by.ID = petition.Worker, schema.RemoteID(by.ID, petition.Worker)
		if w := l.link.State().Workers[petition.Worker]; w.Offer != nil {
			for _, a := range w.Agents {
				if schema.RemoteID(a.ID, petition.Worker) == by.ID {
					by.Name = a.Name
				}
			}
		}
		return by
	}
	switch op, missionOp := petition.Request.Task, petition.Request.Mission; {
	case op != nil && op.Kind.OfLoop() && op.Kind != store.OpAbort:
	case op != nil && op.Kind == store.OpClaim && op.Git.Worktree != "":
		return reply, schema.Failf(schema.CodeConflict, "a task needs a branch from the controller, so have it dispatched: tmux-ide task update %s -a %q", op.ID, from(op.By).Name)
	case op != nil:
		op.By, op.Agent, op.Dispatched, op.Git = from(op.By), from(op.Agent), false, schema.GitWork{}
		op.Policy, op.Intake = cmp.Or(l.config().Orchestrator.Review, schema.ReviewOff), schema.Intake{Key: petition.ID}
		if i := slices.IndexFunc(board.Tasks, func(t *schema.Task) bool { return t.Intake.Key == petition.ID }); i >= 0 {
			return spool.Reply{Task: board.Tasks[i]}, nil
		}
		reply.Task, err = l.applier().Change(*op)
		return reply, err
	case missionOp != nil:
		missionOp.By, missionOp.From = from(missionOp.By), ""
		missionOp.Intake = schema.Intake{Key: petition.ID}
		reply.Mission, err = l.store.ApplyMission(*missionOp)
		l.tasks.Refresh(reply.Mission.Paths...)
		return reply, err
	}
	return reply, schema.Failf(schema.CodeUsage, "that is not for a worker to ask")
}
