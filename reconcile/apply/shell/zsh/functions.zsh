# The parts of prompt.sh, run.sh and finish.sh that need zsh's syntax.

# Calls the hook function $1 and those in $1_functions, with the remaining arguments.
_ide_call_zsh_hooks() {
	local _ide_hook _ide_array=${1}_functions
	for _ide_hook in "$1" ${(P)_ide_array+"${(@P)_ide_array}"}; do
		(( ! ${+functions[$_ide_hook]} )) || "$_ide_hook" "${@:2}"
	done
}

_ide_prepare_zsh() {
	builtin cd -- "$_ide_dir" || exit # runs the chpwd hooks
	_ide_run_prompt_hooks
	local HISTFILE=/dev/null
	_ide_call_zsh_hooks preexec "$_ide_history" "$_ide_history" "$_ide_history"
	# eval parses all of its text first. A sourced file is parsed command by command, so its aliases apply.
	[[ $_ide_command != *$'\n'?* ]] || _ide_run='. /dev/fd/9 9<<<"exec 9<&-; $_ide_command"'
}

# A history entry is also parsed whole, so the next shell needs the aliases that its lines define.
_ide_export_aliases() {
	[[ $_ide_history != *$'\n'* ]] || export TMUX_IDE_ALIASES="$(alias -L)"
}
