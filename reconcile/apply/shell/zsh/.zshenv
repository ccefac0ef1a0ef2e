# Read through ZDOTDIR, before the user's own files, by a zsh that an rc file has started in place
# of the pane's shell, and by the zsh that follows a pane's command.

ZDOTDIR=${TMUX_IDE_ZDOTDIR-}
[[ -n $ZDOTDIR ]] || unset ZDOTDIR

if [[ -o interactive && -z ${ZSH_EXECUTION_STRING+set}${ZSH_SCRIPT+set} && -t 0 && -t 1 ]]; then
	if [[ -n ${TMUX_IDE_RESTORE-} ]]; then
		# A scheduled command runs after the precmd hooks, and no rc file can overwrite it.
		sched +0 '. "$TMUX_IDE_TOOLS/restore.sh"'
	elif [[ -e ${TMUX_IDE_EXIT-}.pending && ! -e ${TMUX_IDE_EXIT-} ]]; then
		export TMUX_IDE_SHELL=${ZSH_ARGZERO#-}
		[[ $TMUX_IDE_SHELL == */* ]] || TMUX_IDE_SHELL=${commands[$TMUX_IDE_SHELL]:-zsh}
		if [[ -o login ]]; then set -- -l; else set --; fi
		exec "$TMUX_IDE_SHELL" "$@" -i -c '. "$TMUX_IDE_TOOLS/run.sh"'
	fi
fi

[[ ! -r ${ZDOTDIR-$HOME}/.zshenv ]] || source "${ZDOTDIR-$HOME}/.zshenv"
