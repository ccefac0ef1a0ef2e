# Usage: actor.sh SCREEN [STATE]
# Shows a canned screen, in which <1;32> sets a style and <> ends it. With a state it is an agent,
# which is in that state once it has been given work.
stty -echo
if [ -n "$2" ]; then
	tmux-ide agent report idle
	[ "$2" = idle ] || read -r _
fi
[ "$2" = idle ] || printf '\033[?25l'
printf '\033[H\033[2J%s' "$(sed "s/<\([0-9;]*\)>/$(printf '\033')[\1m/g" "screens/$1.txt")"
while [ -z "$2" ] || tmux-ide agent report "$2" && read -r _; do :; done
