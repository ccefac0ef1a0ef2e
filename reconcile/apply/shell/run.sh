# Runs a pane's command in bash, zsh or another POSIX shell, after its rc files. However the
# command ends, _ide_end records its status and leaves an interactive shell.

# An rc file started another shell without exec. That one ran the command, and has now exited.
[ ! -e "$TMUX_IDE_EXIT" ] || exit

_ide_command=$TMUX_IDE_COMMAND _ide_exit=$TMUX_IDE_EXIT _ide_kind=${TMUX_IDE_KIND-none}
_ide_shell=$TMUX_IDE_SHELL _ide_mode=${TMUX_IDE_MODE-} _ide_stdin=${TMUX_IDE_STDIN-}
unset TMUX_IDE_COMMAND TMUX_IDE_EXIT TMUX_IDE_KIND TMUX_IDE_SHELL TMUX_IDE_MODE TMUX_IDE_STDIN
. "$TMUX_IDE_TOOLS/prompt.sh"

_ide_end() {
	# After Ctrl-C, bash has the true status only in PIPESTATUS.
	_ide_status=$? _ide_last=${PIPESTATUS-}
	set +eu
	. "$_ide_tools/finish.sh"
}

_ide_run='eval "$_ide_command"'
_ide_extend_path
if [ -n "${ZSH_VERSION-}" ]; then
	_ide_prepare_zsh
else
	[ . -ef "$_ide_dir" ] || command cd -- "$_ide_dir" || exit
	[ -z "${BASH_VERSION-}" ] || _ide_run_prompt_hooks
fi
[ -z "$_ide_declared$_ide_withheld" ] || . "$_ide_tools/variables.sh"
_ide_extend_path
if [ "$_ide_kind" != none ]; then
	export CLAUDE_CODE_PLUGIN_DIRS="${CLAUDE_CODE_PLUGIN_DIRS:+$CLAUDE_CODE_PLUGIN_DIRS:}$_ide_tools"
fi

case $_ide_mode in
subshell) _ide_run="($_ide_run)" ;;
foreign) _ide_run='"$_ide_shell" -i -c "$_ide_command"' ;;
esac
[ -z "$_ide_stdin" ] || _ide_run=$_ide_run' <"$_ide_stdin"'

# On Ctrl-C bash runs the EXIT trap, and with a trap for INT would go on to the next command
# in a list. The other shells need that trap.
trap _ide_end EXIT
[ -n "${BASH_VERSION-}" ] || trap '(exit 130); _ide_end' INT
# A program that handles Ctrl-C and exits with 130 also stops the remaining lines.
[ -z "${BASH_VERSION-}${ZSH_VERSION-}" ] || trap '[ $? != 130 ] || exit 130' ERR
: >|"$_ide_exit"
eval "$_ide_run"
_ide_end
