package cli

import (
	"context"
	"os"

	"tmux-ide/cmd/tmux-ide/internal/starter"
	"tmux-ide/observe"
	"tmux-ide/schema"
	"tmux-ide/schema/redact"
	"tmux-ide/schema/store"
	"tmux-ide/tmux"
)

// candidate is a word that a shell may offer.
type candidate struct{ word, about string }

func words[T ~string](all ...T) (found []candidate) {
	for _, word := range all {
		found = append(found, candidate{word: string(word)})
	}
	return found
}

func statusesOf(subject string) []candidate {
	definitions := map[string]string{"task": "#Task", "goal": "#Goal", "milestone": "#Milestone", "mission": "#Mission", "assertion": "#Verdict"}
	return words(schema.Choices(definitions[subject], "status")...)
}

// lookUp lists the things of one kind as they are now. What cannot be read is left
// out, since a shell has no place for an error.
func lookUp(ctx context.Context, kind string) (found []candidate) {
	switch kind {
	case "state":
		return words(observe.AgentStates...)
	case "role":
		return words(schema.Choices("#Pane", "role")...)
	case "kind":
		return words(schema.Choices("#Pane", "agent")...)
	case "template":
		for _, template := range starter.Templates() {
			found = append(found, candidate{template.Name, template.Description})
		}
		return found
	case "project":
		projects, _ := listKnownProjects(ctx)
		for _, project := range projects {
			found = append(found, candidate{word: project.Name, about: project.Root})
		}
		return found
	case "session":
		sessions, _ := observe.Sessions(ctx, tmux.NewServer(os.Environ()))
		for _, session := range sessions {
			found = append(found, candidate{session.Name, session.Record.Root})
		}
		return found
	}
	project, err := taskStore()
	if err != nil {
		return nil
	}
	switch kind {
	case "pane", "target", "agent":
		return paneNames(ctx, project, kind == "agent")
	case "specialty":
		for _, pane := range declaredPanes(project) {
			found = append(found, words(pane.Specialty...)...)
		}
	case "skill":
		for _, skill := range project.Library().AllSkills() {
			found = append(found, candidate{skill.Name, skill.Description})
		}
	case "task":
		return taskIDs(project.Load())
	case "goal":
		for _, goal := range project.Load().Goals {
			found = append(found, candidate{goal.ID, goal.Title})
		}
	case "milestone":
		if mission, _ := project.Mission(); mission != nil {
			for _, milestone := range mission.Milestones {
				found = append(found, candidate{milestone.ID, milestone.Title})
			}
		}
	case "assertion":
		contract, _, _ := project.Contract()
		for _, assertion := range contract.All() {
			found = append(found, candidate{assertion.ID, assertion.Text})
		}
	}
	return found
}

// taskIDs puts the tasks that are done last.
func taskIDs(board *schema.Board) []candidate {
	var open, done []candidate
	for _, task := range board.Tasks {
		if c := (candidate{task.ID, task.Title + " [" + string(task.Status) + "]"}); task.Status == schema.Done {
			done = append(done, c)
		} else {
			open = append(open, c)
		}
	}
	return append(open, done...)
}

// paneNames lists the session's panes, and then those that are only declared.
func paneNames(ctx context.Context, project *store.Store, onlyAgents bool) (found []candidate) {
	if view, err := look(ctx, nil); err == nil {
		for _, pane := range view.Panes {
			if agent := view.AgentIn(pane); agent != nil {
				found = append(found, candidate{pane.Title, string(agent.Kind) + ", " + string(agent.State)})
			} else if !onlyAgents {
				found = append(found, candidate{pane.Title, pane.Command})
			}
		}
	}
	for _, pane := range declaredPanes(project) {
		if !onlyAgents || pane.Agent != schema.AgentNone {
			found = append(found, candidate{pane.Title, redact.Command(pane.Command)})
		}
	}
	return found
}

func declaredPanes(project *store.Store) []schema.Pane {
	file, _ := project.ReadConfig()
	config, _ := schema.ParseConfig(file.Name, file.Data)
	return config.Terminals()
}
