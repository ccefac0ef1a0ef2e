package cli

import (
	"os"

	"github.com/spf13/cobra"

	"tmux-ide/cmd/tmux-ide/internal/live"
	"tmux-ide/schema"
)

func (a *app) rootCommand() *cobra.Command {
	root := a.launchCommand()
	root.Use = "tmux-ide [dir]"
	root.Short = "Keep a tmux workspace and its agents as ide.yml and .tasks describe them"
	root.SilenceUsage, root.SilenceErrors = true, true
	launch := root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && !isPath(args[0]) {
			if err := checkFirstWord(cmd, args[0]); err != nil {
				return err
			}
		}
		return launch(cmd, args)
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return schema.Failf(schema.CodeUsage, "%v; see %s --help", err, cmd.CommandPath())
	})
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Setting up",
		a.initCommand(), a.detectCommand(), a.configCommand(), a.exportCommand(), a.importCommand(), a.schemaCommand(), a.completionCommand())
	group("Workspace",
		a.launchCommand(), a.reconcileCommand(), a.attachCommand(), a.stopCommand(), a.restartCommand(),
		a.pauseCommand(), a.resumeCommand(), a.pruneCommand(), a.restoreCommand(), a.adoptCommand(), a.unadoptCommand())
	group("Tasks and agents", a.taskCommand(), a.dispatchCommand(), a.agentCommand(),
		a.sendCommand(), a.notifyCommand(), a.spawnCommand(), a.despawnCommand(), a.waitCommand(), a.integrationCommand())
	group("Missions", a.missionCommand(), a.milestoneCommand(), a.goalCommand(), a.researchCommand(), a.skillCommand())
	group("Fleet", a.joinCommand(), a.leaveCommand())
	group("Git", a.commitCommand(), a.rebaseCommand())
	group("Looking",
		a.topCommand(), a.widgetCommand(), a.statusCommand(), a.explainCommand(), a.orchCommand(), a.eventsCommand(), a.logsCommand(), a.inspectCommand(),
		a.metricsCommand(), a.dashboardCommand(), a.commandCenterCommand(), a.validateCommand(), a.doctorCommand(), a.lsCommand())
	root.AddCommand(a.daemonCommand(), a.demoCommand(), a.hookCommand())
	return root
}

// checkFirstWord returns a usage error if word, which is no command, is neither a path nor the name of a known project.
func checkFirstWord(cmd *cobra.Command, word string) error {
	if _, err := os.Stat(word); err == nil {
		return nil
	}
	followMoves(cmd.Context())
	projects, _ := listKnownProjects(cmd.Context()) // a mistyped command is reported even if tmux fails
	if len(live.MatchProjects(projects, word)) > 0 {
		return nil
	}
	err := unknownCommand(cmd, word)
	if len(projects) == 0 {
		return err
	}
	return schema.Failf(schema.CodeUsage, "%v\nNo project has that name either; %s", err, describeKnownProjects(projects))
}
