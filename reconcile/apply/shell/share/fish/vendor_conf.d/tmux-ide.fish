# Read through XDG_DATA_DIRS, before config.fish, by a fish that an rc file has started in place of the pane's shell.

if status is-interactive; and test -t 0 -a -t 1; and set -q TMUX_IDE_TOOLS
    if set -q TMUX_IDE_RESTORE; or test -e "$TMUX_IDE_EXIT.pending" -a ! -e "$TMUX_IDE_EXIT"
        source $TMUX_IDE_TOOLS/prompt.fish
        _ide_remove_data_dir
        set -l options -i
        status is-login; and set -a options -l
        set -gx TMUX_IDE_SHELL (status fish-path)
        exec $TMUX_IDE_SHELL $options -C 'source $TMUX_IDE_TOOLS/run.fish'
    end
end
