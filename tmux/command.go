package tmux

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// Command is one tmux command, an argument per element. Arguments arrive
// exactly as given; where tmux expands formats, pass text through Literal.
type Command []string

// Line is commands that run together, with no other client's in between. The
// first to fail skips the rest.
type Line []Command

// Result is the outcome of one Line.
type Result struct {
	Output []string
	Err    error // a CommandError
}

// CommandError is tmux's own refusal of a command.
type CommandError string

func (e CommandError) Error() string { return "tmux: " + string(e) }

// Runner runs lines in order and gives a Result for each. Its error means that
// the server could not be asked, so that nothing is known of the outcome.
type Runner interface {
	Run(ctx context.Context, lines ...Line) ([]Result, error)
}

// Do runs commands as one line and returns what they print.
func Do(ctx context.Context, r Runner, commands ...Command) ([]string, error) {
	results, err := r.Run(ctx, commands)
	if err != nil {
		return nil, err
	}
	return results[0].Output, results[0].Err
}

// String writes l in tmux's command syntax, on one line.
func (l Line) String() string {
	var b strings.Builder
	for i, command := range l {
		if i > 0 {
			b.WriteString("; ")
		}
		for _, arg := range command {
			quote(&b, arg)
			b.WriteByte(' ')
		}
	}
	return b.String()
}

func quote(b *strings.Builder, arg string) {
	b.WriteByte('"')
	for _, c := range []byte(arg) {
		switch {
		case c == 0: // tmux's strings end at a NUL
		case c < ' ' || c > '~':
			fmt.Fprintf(b, `\%03o`, c)
		case strings.IndexByte(`"\$~`, c) >= 0:
			b.WriteByte('\\')
			b.WriteByte(c)
		default:
			b.WriteByte(c)
		}
	}
	b.WriteByte('"')
}

// argv writes l as arguments of the tmux program, where a final ; ends a command.
func (l Line) argv() []string {
	var args []string
	for i, command := range l {
		if i > 0 {
			args = append(args, ";")
		}
		for _, arg := range command {
			if rest, ok := strings.CutSuffix(arg, ";"); ok {
				arg = rest + `\;`
			}
			args = append(args, arg)
		}
	}
	return args
}

var hashes = regexp.MustCompile(`#+\[?`)

// Literal escapes text for an argument in which tmux expands formats.
func Literal(text string) string {
	return hashes.ReplaceAllStringFunc(text, func(run string) string {
		if strings.HasSuffix(run, "[") {
			return run // expansion passes these on untouched, as styles
		}
		return run + run
	})
}

// Drawn escapes text for an option that a border or status format inserts.
// There it is not expanded again, but #[ would start a style.
func Drawn(text string) string {
	return strings.ReplaceAll(text, "#", "##")
}

// SessionName returns name without the characters that tmux would rewrite.
func SessionName(name string) string {
	return strings.NewReplacer(".", "_", ":", "_", `\`, "_", "$", "_").Replace(name)
}

// Timeless escapes text for an argument in which tmux expands times as well as formats.
func Timeless(text string) string { return Literal(strings.ReplaceAll(text, "%", "%%")) }

// ShellWord quotes text for the sh in which tmux runs a pipe or a job.
func ShellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
