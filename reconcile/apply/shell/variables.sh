# Exports the pane's declared variables, over what rc files and hooks have set, and unsets the withheld ones.
# The values are kept as _ide_env_NAME for finish.sh.

eval "for _ide_name in $_ide_declared"'; do
	eval "_ide_env_$_ide_name=\$TMUX_IDE_ENV_$_ide_name; export $_ide_name=\"\$TMUX_IDE_ENV_$_ide_name\""
	unset "TMUX_IDE_ENV_$_ide_name"
done'
[ -z "$_ide_withheld" ] || eval "unset $_ide_withheld"
