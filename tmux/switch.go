package tmux

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// ErrNobody means that no person's terminal is attached.
var ErrNobody = errors.New("no terminal is attached to this tmux session, so there is none to switch")

// Person is a terminal that someone has attached, and the pane that they are in.
type Person struct{ Client, Addressee, Pane string }

// LastActive returns the person who last pressed a key in the session of pane or, with
// no pane, in any. Left to choose, tmux might take a control client instead.
func LastActive(ctx context.Context, r Runner, pane string) (Person, error) {
	list := Command{"list-clients", "-F", "#{client_control_mode} #{client_activity} #{pane_id} " + Addressee + " #{client_name}"}
	if pane != "" {
		list = append(list, "-t", pane)
	}
	clients, err := Do(ctx, r, list)
	if err != nil {
		return Person{}, err
	}
	clients = slices.DeleteFunc(clients, func(client string) bool { return !strings.HasPrefix(client, "0 ") || strings.Count(client, " ") < 4 })
	if len(clients) == 0 {
		return Person{}, ErrNobody
	}
	latest := strings.SplitN(slices.Max(clients), " ", 5)
	return Person{Client: latest[4], Addressee: latest[3], Pane: latest[2]}, nil
}

// Switch moves the person who is looking at pane to another session, or to a pane in any.
func Switch(ctx context.Context, r Runner, pane, target string) error {
	person, err := LastActive(ctx, r, pane)
	if err == nil {
		_, err = Do(ctx, r, person.SwitchTo(target))
	}
	return err
}

// SwitchTo is the command that moves the person to a session or a pane.
func (p Person) SwitchTo(target string) Command {
	return Command{"switch-client", "-c", p.Client, "-t", target}
}
