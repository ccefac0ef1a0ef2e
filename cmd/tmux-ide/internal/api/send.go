package api

import (
	"cmp"
	"context"

	"tmux-ide/observe/proc"
	"tmux-ide/reconcile"
	"tmux-ide/reconcile/plan"
	"tmux-ide/schema"
)

type message struct {
	Target  string `json:"target" minLength:"1"`
	Message string `json:"message"`
	NoEnter bool   `json:"noEnter,omitempty"`
}

type injection struct {
	Text      *string `json:"text,omitempty"`
	Key       key     `json:"key,omitempty" doc:"In place of text. It is pressed at once, whatever the pane shows"`
	PaneID    string  `json:"paneId,omitempty" doc:"By default the lead's, or else the first agent's"`
	SendEnter bool    `json:"sendEnter,omitempty"`
}

type sent struct {
	reconcile.Sent
	BusyStatus string `json:"busyStatus" enum:"agent,idle,busy"`
}

func sentOf(result reconcile.Sent, err error) (sent, error) {
	status := "busy"
	if result.ToAgent {
		status = "agent"
	} else if proc.IsShell(result.Command) {
		status = "idle"
	}
	return sent{result, status}, err
}

func send(ctx context.Context, p *project, target string, m plan.Message) (sent, error) {
	return sentOf(reconcile.Send(ctx, p.Root(), target, m, reconcile.ReceiptPatience, nil))
}

func (s *Server) typingRoutes() {
	projectRoute(s, "POST /send", "Give an agent a message, or type into a pane", func(ctx context.Context, p *project, in *posted[message]) (sent, error) {
		return send(ctx, p, in.Body.Target, plan.Message{Text: in.Body.Message, NoEnter: in.Body.NoEnter})
	})
	projectRoute(s, "POST /inject", "Leave text in a pane's input, or press a key there", func(ctx context.Context, p *project, in *posted[injection]) (sent, error) {
		switch body, target := in.Body, cmp.Or(in.Body.PaneID, reconcile.Lead); {
		case body.Text != nil && body.Key == "":
			return send(ctx, p, target, plan.Message{Text: *body.Text, NoEnter: !body.SendEnter})
		case body.Text == nil && body.Key != "" && body.PaneID != "" && !body.SendEnter:
			defer s.keyPressed.ring()
			return sentOf(press(ctx, p, target, body.Key))
		}
		return sent{}, schema.Failf(schema.CodeUsage, "give either text, or a key with its paneId and no sendEnter")
	})
}
