# A scripted stand-in for a coding agent: it calls no model, and its work is canned.
# It shows all that a program needs to take part: say that it is idle, read a line,
# and run the command that the line ends with.
work() {
	mkdir -p shop
	case $1 in
	*"Stock the shelves"*) printf 'tea,3\ncake,5\n' >shop/stock.csv ;;
	*"welcome page"*) echo 'Welcome! Do come in.' >shop/welcome.txt ;;
	*"List the products"*) echo "sed 's/,/ costs /' shop/stock.csv" >shop/list.sh ;;
	*"Print a receipt"*) echo 'echo Thank you' >shop/receipt.sh ;;
	# This one forgets the quantity. Its check will notice.
	*"Add up the cart"*) echo 'sed -n "s/^$1,//p" shop/stock.csv' >shop/total.sh ;;
	*"Remediate"*) echo 'echo $(($2 * $(sed -n "s/^$1,//p" shop/stock.csv)))' >shop/total.sh ;;
	esac
}

pretend() {
	tmux-ide agent report working
	for step in "$@"; do
		echo "(pretending) $step"
		sleep 0.4
	done
}

echo "$TMUX_IDE_AGENT: a scripted stand-in, not an AI"
while printf '\n> ' && tmux-ide agent report idle && read -r prompt; do
	case $prompt in
	*"tmux-ide task done "*)
		pretend reading writing testing
		work "$prompt"
		tmux-ide task done "${prompt##* }" --proof "none: a stand-in pretended"
		;;
	*"tmux-ide validate assert "*)
		pretend judging
		tmux-ide validate assert VAL-002 --status passing --evidence "it says: $(cat shop/welcome.txt)"
		;;
	esac
done
