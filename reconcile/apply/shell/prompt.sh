# Puts bash, zsh or another POSIX shell in the state that a command typed at the pane's prompt would find.
# It forks nothing, since it runs before every command. launch.go describes the variables.

_ide_tools=$TMUX_IDE_TOOLS _ide_dir=$TMUX_IDE_DIR _ide_history=${TMUX_IDE_HISTORY-$_ide_command}
_ide_declared=${TMUX_IDE_DECLARED-} _ide_withheld=${TMUX_IDE_WITHHELD-}

# Remove the handover hooks from the environment.
if [ "${ZDOTDIR-}" = "$_ide_tools/zsh" ]; then
	ZDOTDIR=${TMUX_IDE_ZDOTDIR-}
	[ -n "$ZDOTDIR" ] || unset ZDOTDIR
fi
case ${XDG_DATA_DIRS-} in
"$_ide_tools/share:/usr/local/share:/usr/share") unset XDG_DATA_DIRS ;;
*"$_ide_tools/share:"*) XDG_DATA_DIRS=${XDG_DATA_DIRS%%"$_ide_tools/share:"*}${XDG_DATA_DIRS#*"$_ide_tools/share:"} ;;
esac
if [ -n "${BASH_VERSION-}" ]; then export -n PROMPT_COMMAND; else unset PROMPT_COMMAND; fi
unset TMUX_IDE_TOOLS TMUX_IDE_DIR TMUX_IDE_HISTORY TMUX_IDE_DECLARED TMUX_IDE_WITHHELD TMUX_IDE_ZDOTDIR

# Under -c the history is not loaded, so a hook that saves it must not reach the real HISTFILE.
_ide_run_prompt_hooks() {
	local HISTFILE=/dev/null _ide_hook
	if [ -n "${BASH_VERSION-}" ]; then
		for _ide_hook in ${PROMPT_COMMAND+"${PROMPT_COMMAND[@]}"}; do eval "$_ide_hook"; done
	else
		_ide_call_zsh_hooks precmd
	fi
}

# A login shell or a prompt hook may have replaced the PATH of the shell that launched the session.
_ide_extend_path() {
	case ":$PATH:" in
	*":${TMUX_IDE_PATH-}:"*) ;;
	*) PATH=$PATH${TMUX_IDE_PATH:+:$TMUX_IDE_PATH} ;;
	esac
	[ "${PATH%%:*}" = "$_ide_tools/bin" ] || PATH=$_ide_tools/bin:$PATH
}

[ -z "${ZSH_VERSION-}" ] || . "$_ide_tools/zsh/functions.zsh"
