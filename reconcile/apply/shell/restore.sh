# Runs in the bash or zsh that follows a pane's command, after the hooks of its first prompt.
# It restores the directory and the declared variables, and makes the command the newest history entry.

unset TMUX_IDE_RESTORE
. "$TMUX_IDE_TOOLS/prompt.sh"
if ! [ . -ef "$_ide_dir" ] && builtin cd -- "$_ide_dir"; then
	_ide_run_prompt_hooks
fi
. "$_ide_tools/variables.sh"
_ide_extend_path
if [ -n "${BASH_VERSION-}" ]; then
	builtin history -s -- "$_ide_history"
else
	builtin print -rs -- "$_ide_history"
	eval "${TMUX_IDE_ALIASES-}"
fi
unset TMUX_IDE_ALIASES
