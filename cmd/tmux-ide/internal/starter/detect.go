// Package starter finds out what a project is made of, and gives it a first
// ide.yml: one that is laid out for it, or a template that is fitted to it.
//
// It reads files and looks on PATH. It runs none of the project's commands.
package starter

import (
	"cmp"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

// Stack is what was found in a project, and on this machine.
type Stack struct {
	Name           string             `json:"-"` // for the session
	Language       schema.Optional    `json:"language"`
	PackageManager schema.Optional    `json:"packageManager"`
	DevCommand     schema.Optional    `json:"devCommand"`
	Frameworks     []string           `json:"frameworks"`
	Agents         []schema.AgentKind `json:"agents"` // those on PATH
	Jobs           []Job              `json:"jobs"`
	Reasons        []string           `json:"reasons"`
	Advice         []string           `json:"advice"`   // what to do before the first launch
	Problems       schema.Diagnostics `json:"problems"` // warnings of files that could not be read

	node, python string // the package manager and the interpreter of the top folder
}

// Job is a command that suits a pane.
type Job struct {
	Title   string `json:"title"`
	Command string `json:"command"`
	Dir     string `json:"dir,omitempty"`
	// Held says why it is only suggested. Without it, the command is started.
	Held string `json:"held,omitempty"`
}

// The titles of jobs, from the most wanted.
const (
	server   = "Server"
	tests    = "Tests"
	services = "Services"
)

// Detect looks at a project's top folder, and at those where the parts of a
// larger one usually are.
func Detect(project *store.Store) *Stack {
	s := &Stack{
		Name:       oneLine(filepath.Base(project.Root())),
		Frameworks: []string{}, Agents: []schema.AgentKind{}, Jobs: []Job{}, Reasons: []string{}, Advice: []string{}, Problems: schema.Diagnostics{},
	}
	dirs := []string{"", "frontend", "backend", "web", "api", "client", "server", "app", "ui"}
	for _, group := range []string{"apps", "services"} {
		for _, name := range project.Names(group) {
			if plainName(name) {
				dirs = append(dirs, group+"/"+name)
			}
		}
	}
	for _, dir := range dirs {
		f := folder{s, project, dir}
		f.detectGo()
		f.detectRust()
		f.detectPython()
		f.detectNode() // after those, whose projects often have a package.json for their tools
	}
	top := folder{s, project, ""}
	top.detectMake()
	top.detectCompose()
	for _, agent := range schema.BuiltInProfiles {
		if onPath(string(agent)) {
			s.Agents = append(s.Agents, agent)
		}
	}
	return s
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// plainName reports whether a file's name can go in a command or a title as it is.
func plainName(name string) bool {
	return name != "" && name[0] != '.' && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	})
}

func oneLine(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "_"), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return cmp.Or(strings.Join(words, " "), "project")
}

// folder is one place to look, and the Stack that is told what is there.
type folder struct {
	*Stack
	project *store.Store
	dir     string // relative to the project
}

func (f folder) path(name string) string { return path.Join(f.dir, name) }

// first returns the first of the names that the folder has, or "".
func (f folder) first(names ...string) string {
	for _, name := range names {
		if f.project.Has(f.path(name)) {
			return name
		}
	}
	return ""
}

func (f folder) has(names ...string) bool { return f.first(names...) != "" }

func (f folder) text(name string) string {
	text, problems := f.project.Text(f.path(name))
	f.warn(problems)
	return text
}

// warn passes on another tool's errors as warnings, since they stop nothing here.
func (f folder) warn(problems schema.Diagnostics) {
	for _, problem := range problems {
		problem.Severity = schema.Warning
		f.Problems = append(f.Problems, problem)
	}
}

// found records what a file shows. The first language is the project's.
func (f folder) found(file, language, manager string, frameworks ...string) {
	if f.Language == "" {
		f.Language, f.PackageManager = schema.Optional(language), schema.Optional(manager)
	}
	for _, name := range frameworks {
		if !slices.Contains(f.Frameworks, name) {
			f.Frameworks = append(f.Frameworks, name)
		}
	}
	facts := slices.DeleteFunc(slices.Concat([]string{language, manager}, frameworks), func(fact string) bool { return fact == "" })
	f.Reasons = append(f.Reasons, f.path(file)+": "+strings.Join(slices.Compact(facts), ", "))
}

// suggest adds a job, which is held back for the reason given or for want of its program.
func (f folder) suggest(title, command, held string) {
	if program, _, _ := strings.Cut(command, " "); held == "" && !strings.Contains(program, "/") && !onPath(program) {
		held = program + " is not on PATH"
	}
	if title == server && f.DevCommand == "" && f.dir == "" {
		f.DevCommand = schema.Optional(command)
	}
	f.Jobs = append(f.Jobs, Job{Title: title, Command: command, Dir: f.dir, Held: held})
}

// unknownEffect holds back a command that runs whatever the project has written.
const unknownEffect = "only you know what it does"
