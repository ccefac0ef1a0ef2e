# Runs between a pane's command and the shell that follows it.
status=$1 record=$2 kind=$3
trap '' INT

# A program that is killed leaves the terminal as it had set it, and its own text
# where the shell's input goes, which would look like a draft.
if [ "$status" -gt 130 ]; then
	printf '\033[?1049l\033[?1000l\033[?1002l\033[?1003l\033[?1006l\033[?1004l\033[?2004l\033[?25h'
fi
printf '\033[m\033[J'
echo "$status" >"$record"

case $kind in
none) ;;
exec)
	# It waits for its next task, with no shell that could be typed into.
	exec cat >/dev/null
	;;
*)
	# A prompt that the agent did not read would be read, and run, by the shell.
	saved=$(stty -g)
	stty -icanon min 0 time 1
	cat >/dev/null
	stty "$saved"
	;;
esac
