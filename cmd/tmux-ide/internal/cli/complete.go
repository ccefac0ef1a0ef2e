package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// completePatience keeps a daemon that has hung from holding up the user's shell.
const completePatience = time.Second

// addCompletions gives every command its completions, by the names that it has
// for its arguments and flags, so a new command needs no code for them.
func addCompletions(cmd *cobra.Command) {
	if cmd.ValidArgsFunction == nil && cmd.ValidArgs == nil {
		cmd.ValidArgsFunction = completeArgument
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		// It fails only for a flag that has its own.
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return completeFlag(cmd, flag, typed)
		})
	})
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

// completeArgument goes by the command's Use, in which a placeholder is in capitals,
// and a word in lower case stands for itself.
func completeArgument(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	places := strings.Fields(cmd.Use)[1:]
	if n := len(places); n > 0 && len(args) >= n && strings.Contains(places[n-1], "...") {
		args = args[:n-1]
	}
	if len(args) >= len(places) {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var found []candidate
	for word := range strings.SplitSeq(strings.Trim(places[len(args)], `[]<>".`), "|") {
		switch kind := strings.ToLower(word); {
		case kind == "dir" && cmd.HasSubCommands() && !strings.ContainsAny(typed, "./~"):
			// Shells offer either folders or the commands, which are wanted more.
		case kind == "dir":
			if names, directive := completeProjectName(cmd, typed); len(names) > 0 {
				return names, directive
			}
			return nil, cobra.ShellCompDirectiveFilterDirs
		case kind == "file":
			return nil, cobra.ShellCompDirectiveDefault
		case kind == word:
			found = append(found, candidate{word: word})
		default:
			found = append(found, candidatesFor(cmd, kind)...)
		}
	}
	return offer(found, "", typed)
}

// completeProjectName offers the known projects whose names start with typed, unless a directory's name does too.
func completeProjectName(cmd *cobra.Command, typed string) ([]string, cobra.ShellCompDirective) {
	entries, _ := os.ReadDir(".") // an unreadable directory has nothing to offer
	isMatch := func(entry os.DirEntry) bool { return entry.IsDir() && strings.HasPrefix(entry.Name(), typed) }
	if typed == "" || isPath(typed) || slices.ContainsFunc(entries, isMatch) {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	return offer(candidatesFor(cmd, "project"), "", typed)
}

// flagKinds says what a flag takes, where its name does not.
var flagKinds = map[string]string{"depends": "task", "fulfills": "assertion", "assign": "agent", "to": "pane"}

func completeFlag(cmd *cobra.Command, flag *pflag.Flag, typed string) ([]string, cobra.ShellCompDirective) {
	kind := flag.Name
	switch value, _ := pflag.UnquoteUsage(flag); {
	case value == "folder" || flag.Name == "dir":
		return nil, cobra.ShellCompDirectiveFilterDirs
	case value == "file" || flag.Name == "file":
		return nil, cobra.ShellCompDirectiveDefault
	case value == "number" || strings.Contains(flag.Value.Type(), "int"):
		return nil, cobra.ShellCompDirectiveNoFileComp // --pane 2 is a position, and no name
	case value == "kind":
		kind = value
	case flagKinds[kind] != "":
		kind = flagKinds[kind]
	}
	earlier := ""
	if strings.Contains(flag.Usage, "comma-separated") {
		earlier = typed[:strings.LastIndex(typed, ",")+1]
	}
	return offer(candidatesFor(cmd, kind), earlier, typed)
}

// candidatesFor lists the things of one kind. What an id, a name or a status is
// depends on the command.
func candidatesFor(cmd *cobra.Command, kind string) []candidate {
	ctx, cancel := context.WithTimeout(cmd.Context(), completePatience)
	defer cancel()
	switch subject := subjectOf(cmd); {
	case kind == "name" && slices.Contains([]string{"create", "spawn"}, cmd.Name()):
		return nil // it is a new one
	case kind == "name":
		kind = subject
	case kind == "id":
		kind = cmp.Or(subject, "task")
	case kind == "status":
		return statusesOf(cmp.Or(subject, "task"))
	case kind == "agent" && subject == "integration":
		return words("codex")
	}
	return lookUp(ctx, kind)
}

// subjects says what the commands at and below a word are about.
var subjects = map[string]string{
	"goal": "goal", "milestone": "milestone", "mission": "mission", "validate": "assertion", "skill": "skill",
	"agent": "agent", "despawn": "agent", "integration": "integration", "task": "task",
}

func subjectOf(cmd *cobra.Command) string {
	for ; cmd != nil; cmd = cmd.Parent() {
		if subject := subjects[cmd.Name()]; subject != "" {
			return subject
		}
	}
	return ""
}

// offer words the candidates that fit what is typed, after the earlier items of a list.
func offer(candidates []candidate, earlier, typed string) (lines []string, _ cobra.ShellCompDirective) {
	seen := map[string]bool{"": true}
	for item := range strings.SplitSeq(earlier, ",") {
		seen[item] = true
	}
	for _, c := range candidates {
		if !seen[c.word] && plain(c.word) == c.word && strings.HasPrefix(earlier+c.word, typed) {
			lines = append(lines, strings.TrimSuffix(earlier+c.word+"\t"+plain(c.about), "\t"))
		}
		seen[c.word] = true
	}
	return lines, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
