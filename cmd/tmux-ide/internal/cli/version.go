package cli

import (
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// addVersion does without cobra's own flag, which knows no --json and has to be
// told the version at every start.
func (a *app) addVersion(root *cobra.Command) {
	asked, launch := root.Flags().BoolP("version", "v", false, "print the version"), root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !*asked {
			return launch(cmd, args)
		}
		return emit(a, map[string]string{"version": version()}, func(w io.Writer) { fmt.Fprintln(w, "tmux-ide", version()) })
	}
}

// version is the tag or the commit that Go stamped on the build, if it could.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "v0.0.0-devel"
}
