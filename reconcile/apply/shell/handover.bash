# Runs from PROMPT_COMMAND in a bash that an rc file has started in place of the pane's shell.
# bash has no earlier hook, so the shell that runs the command reads the rc files again.

if [ -e "$TMUX_IDE_EXIT.pending" ] && [ ! -e "$TMUX_IDE_EXIT" ]; then
	unset PROMPT_COMMAND
	export TMUX_IDE_SHELL=$BASH
	if shopt -q login_shell; then set -- -l; else set --; fi
	exec "$BASH" "$@" -i -c '. "$TMUX_IDE_TOOLS/run.sh"'
fi
unset TMUX_IDE_EXIT
