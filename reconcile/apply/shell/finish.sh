# The body of _ide_end, which is read only when the command has ended.

[ "$_ide_last" = 130 ] && _ide_status=130
# Ctrl-Z would strand the command, so it is brought back. bash leaves a loop when a job stops, so this recurses.
_ide_resume_stopped_job() {
	[ $_ide_status -gt 128 ] || return 0
	case $(kill -l $_ide_status 2>/dev/null) in
	TSTP | STOP) fg; _ide_status=$?; _ide_resume_stopped_job ;;
	esac
}
_ide_resume_stopped_job
trap - EXIT
/bin/sh "$_ide_tools/end.sh" $_ide_status "$_ide_exit" "$_ide_kind"

case ${_ide_shell##*/} in
bash*) set -- --rcfile "$_ide_tools/bashrc" ;;
zsh*) set -- ;;
*) exec "$_ide_shell" -i ;;
esac

# The next shell reads the rc files again. At its first prompt, restore.sh undoes what they override.
export TMUX_IDE_RESTORE=1 TMUX_IDE_TOOLS="$_ide_tools" TMUX_IDE_DIR="$PWD" TMUX_IDE_HISTORY="$_ide_history"
export TMUX_IDE_DECLARED="$_ide_declared" TMUX_IDE_WITHHELD="$_ide_withheld" TMUX_IDE_ZDOTDIR="${ZDOTDIR-}"
eval "for _ide_name in $_ide_declared"'; do eval "export TMUX_IDE_ENV_$_ide_name=\"\$_ide_env_$_ide_name\""; done'
export ZDOTDIR="$_ide_tools/zsh" XDG_DATA_DIRS="$_ide_tools/share:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}"
[ -z "${ZSH_VERSION-}" ] || _ide_export_aliases
unset DIRENV_WATCHES # so that direnv loads .envrc again, after the rc files
exec "$_ide_shell" "$@" -i
