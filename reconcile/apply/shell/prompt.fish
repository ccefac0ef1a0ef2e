# What prompt.sh does, for fish.

function _ide_remove_data_dir
    set -l directories (string replace -- "$TMUX_IDE_TOOLS/share:" '' (string join : -- $XDG_DATA_DIRS))
    if test "$directories" = /usr/local/share:/usr/share
        set -e -g XDG_DATA_DIRS
    else if test -n "$directories"
        set -gx XDG_DATA_DIRS $directories
    end
end

function _ide_remove_handover_hooks
    _ide_remove_data_dir
    if test "$ZDOTDIR" = "$TMUX_IDE_TOOLS/zsh"
        set -gx ZDOTDIR $TMUX_IDE_ZDOTDIR
        test -n "$ZDOTDIR"; or set -e -g ZDOTDIR
    end
    set -e -g PROMPT_COMMAND
end

function _ide_extend_path
    for directory in $TMUX_IDE_PATH
        contains -- $directory $PATH; or set -a PATH $directory
    end
    test "$PATH[1]" = $TMUX_IDE_TOOLS/bin; or set -p PATH $TMUX_IDE_TOOLS/bin
end

function _ide_export_declared
    for name in (string split -n ' ' -- $TMUX_IDE_DECLARED)
        set -l saved TMUX_IDE_ENV_$name
        set -gx $name $$saved
    end
    # Erasing a global would expose a universal variable of that name; an unexported global hides it.
    for name in (string split -n ' ' -- $TMUX_IDE_WITHHELD)
        set -e -g $name
        set -q $name; and set -gu $name
    end
end

# Keeps our variables for the functions here, but out of the command's environment.
function _ide_unexport_variables
    for name in TMUX_IDE_{COMMAND,EXIT,KIND,SHELL,MODE,STDIN,TOOLS,DIR,HISTORY,DECLARED,WITHHELD,ZDOTDIR,RESTORE,ALIASES} \
        TMUX_IDE_ENV_(string split -n ' ' -- $TMUX_IDE_DECLARED)
        set -q $name; and set -gu $name $$name
    end
end

# Sets _ide_statements to the lines of $argv[1], joining those that continue a statement.
function _ide_split_statements
    set -g _ide_statements
    set -l statement
    for line in (string split \n -- $argv[1])
        test -z "$statement"; and string match -qr '^\s*(#|$)' -- $line; and continue
        set statement "$statement$line"\n
        string match -qr '\\\\$' -- $line; and continue
        commandline --input="$statement" --is-valid
        test $status = 2; and continue
        set -a _ide_statements $statement
        set statement
    end
    set -a _ide_statements $statement
end

function _ide_return_status
    return $_ide_status
end

# Ctrl-Z would strand the command, so it is brought back. In fish 3, fg does not return the job's status.
function _ide_resume_stopped_job
    while jobs -q; and LC_ALL=C LANGUAGE=C jobs --last | string match -qr '\tstopped\t'
        function _ide_record_status --on-process-exit (jobs --last --pid)[-1]
            set _ide_status $argv[3]
            test $_ide_status -ge 0; or set _ide_status 130
        end
        fg
        functions -e _ide_record_status
    end
end

function _ide_add_history
    if not string match -qr '^[0-3]\.' -- $version
        builtin history append -- $TMUX_IDE_HISTORY
        return
    end
    # fish 3 can add an entry only through the history file, where other panes' entries may follow it.
    # So Up recalls the command first, until something is run.
    functions -c up-or-search _ide_up_or_search
    function up-or-search
        set -l buffer (commandline | string collect)
        if test -z "$buffer"; and not commandline --search-mode
            commandline -r -- $TMUX_IDE_HISTORY
            return
        end
        test "$buffer" = "$TMUX_IDE_HISTORY" -a (commandline -L) = 1; and commandline -r ''
        _ide_up_or_search
    end
    function _ide_restore_up_key --on-event fish_preexec
        functions -e up-or-search _ide_restore_up_key
        functions -c _ide_up_or_search up-or-search
    end
end
