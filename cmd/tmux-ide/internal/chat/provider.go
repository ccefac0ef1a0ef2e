package chat

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"tmux-ide/reconcile/job"
	"tmux-ide/schema/redact"
)

// Provider is a coding agent, named by its command.
type Provider string

// The providers.
const (
	Claude Provider = "claude"
	Codex  Provider = "codex"
)

// program is what differs between providers.
type program struct {
	arguments func(context.Context, installed) ([]string, error)
	// read takes a line of its output, and returns zero for one that is of no interest.
	read func(line []byte) news
}

var programs = map[Provider]program{Claude: {claudeArguments, readClaude}, Codex: {codexArguments, readCodex}}

// news is what a provider has said.
type news struct {
	text  string
	opens bool // a new paragraph, as after the use of a tool
	// trouble is the latest, until the reply goes on or is finished.
	trouble  string
	finished bool
	whole    string // stands for the text, if none has come in parts
}

// Availability says whether a provider can be asked in a project.
type Availability struct {
	Name      Provider `json:"name" enum:"claude,codex"`
	Available bool     `json:"available"`
	Trouble   string   `json:"trouble" doc:"Why it is not available"`
}

// Providers looks for each. Whether one is signed in shows only when it is asked.
func Providers(ctx context.Context, root string) (all []Availability) {
	env := environment(ctx, root)
	for _, p := range []Provider{Claude, Codex} {
		a := Availability{Name: p, Available: true}
		if _, err := p.locate(root, env); err != nil {
			a.Available, a.Trouble = false, err.Error()
		}
		all = append(all, a)
	}
	return all
}

// ask runs the provider to its end.
func (p Provider) ask(ctx context.Context, root, prompt string, hear func(news)) error {
	in, err := p.locate(root, environment(ctx, root))
	if err != nil {
		return err
	}
	args, err := programs[p].arguments(ctx, in)
	if err != nil {
		return err
	}
	var last news
	redactor := redact.FromContext(ctx).Get()
	err = in.run(ctx, args, prompt, func(output io.Reader) error {
		const maxLine = 32 << 20 // one may hold an image that was read
		lines := bufio.NewScanner(output)
		lines.Buffer(nil, maxLine)
		for lines.Scan() {
			if n := programs[p].read(lines.Bytes()); n != (news{}) {
				n.trouble = cut(redactor.Text(n.trouble), 4<<10)
				last = n
				hear(n)
			}
		}
		return lines.Err()
	})
	switch {
	case last.finished:
		return nil
	case last.trouble != "":
		return fmt.Errorf("%s: %s", p, last.trouble)
	}
	return cmp.Or(err, fmt.Errorf("%s ended without finishing its reply", p))
}

// run gives the program its input, and has read take its output. Nothing that it starts is left.
func (in installed) run(ctx context.Context, args []string, input string, read func(io.Reader) error) error {
	group, err := job.NewGroup(ctx, append([]string{in.path}, args...)...)
	if err != nil {
		return err
	}
	defer group.Close()
	var complaints job.Excerpt
	output, writer := io.Pipe()
	group.Dir, group.Env, group.WaitDelay = in.root, in.env, time.Second
	group.Stdin, group.Stdout, group.Stderr = strings.NewReader(input), writer, &complaints
	if err := group.Start(); err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() {
		exited <- group.Wait()
		_ = writer.Close() // it cannot fail
	}()
	err = read(output)
	_ = output.Close()
	group.Kill()
	if err = cmp.Or(err, <-exited); err != nil {
		return errors.New(strings.TrimSpace(fmt.Sprintf("%s: %v\n%s", in.provider, err, complaints.Text(redact.FromContext(ctx)))))
	}
	return nil
}
