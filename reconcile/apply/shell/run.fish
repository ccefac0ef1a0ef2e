# What run.sh does, for fish. The shell that runs the command is the one that stays.

# An rc file started another shell without exec. That one ran the command, and has now exited.
if test -e "$TMUX_IDE_EXIT" -a "$TMUX_IDE_MODE" != child
    exec true
end

set -q TMUX_IDE_HISTORY; or set -gx TMUX_IDE_HISTORY $TMUX_IDE_COMMAND
set -q TMUX_IDE_MODE; or set -g TMUX_IDE_MODE direct
set -q TMUX_IDE_KIND; or set -gx TMUX_IDE_KIND none
source $TMUX_IDE_TOOLS/prompt.fish
_ide_remove_handover_hooks
_ide_extend_path
builtin cd -- $TMUX_IDE_DIR; or exec false
emit fish_prompt
set -q TMUX_IDE_RESTORE; or emit fish_preexec $TMUX_IDE_HISTORY
_ide_export_declared
_ide_extend_path

# The command has ended in bash or zsh, and then an rc file started this shell.
if set -q TMUX_IDE_RESTORE
    _ide_unexport_variables
    _ide_add_history
    exit # ends this file only
end

if test $TMUX_IDE_MODE != child
    if test $TMUX_IDE_KIND != none
        set -gx CLAUDE_CODE_PLUGIN_DIRS (string join : $CLAUDE_CODE_PLUGIN_DIRS $TMUX_IDE_TOOLS)
    end
    function _ide_end --on-event fish_prompt
        set -l code $status
        functions -e _ide_end
        status job-control interactive
        _ide_unexport_variables
        /bin/sh $TMUX_IDE_TOOLS/end.sh $code $TMUX_IDE_EXIT $TMUX_IDE_KIND
        emit fish_postexec $TMUX_IDE_HISTORY
        _ide_export_declared
        _ide_add_history
    end
    true >$TMUX_IDE_EXIT
end
status job-control full

# fish has no subshells. A child reads the rc files again, so it repeats the steps above.
if test $TMUX_IDE_MODE = direct -o $TMUX_IDE_MODE = child
    _ide_unexport_variables
    _ide_split_statements $TMUX_IDE_COMMAND
    set -g _ide_status 0
    for _ide_statement in $_ide_statements
        test $_ide_status = 130; and break
        _ide_return_status
        eval $_ide_statement
        set _ide_status $status
        _ide_resume_stopped_job
    end
    _ide_return_status
else if test -n "$TMUX_IDE_STDIN"
    TMUX_IDE_MODE=child $TMUX_IDE_SHELL -i -c 'function fish_greeting; end; source $TMUX_IDE_TOOLS/run.fish' <$TMUX_IDE_STDIN
else
    TMUX_IDE_MODE=child $TMUX_IDE_SHELL -i -c 'function fish_greeting; end; source $TMUX_IDE_TOOLS/run.fish'
end
