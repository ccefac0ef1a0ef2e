// ide.yml. A null or empty value is the same as leaving the key out. The
// attributes say how values are read and how problems are worded. Editors show a
// field's comment, or else that of its definition, so each must stand alone.

#Config: {
	// The tmux session's name; by default, that of the project's folder.
	name?: #Label
	// A shell command that runs before each launch. If it fails, so does the launch.
	before?: #Command
	team?:   #Team
	// The colours of the borders and the status line.
	theme: #Theme

	// The rows of the first window, from top to bottom. A file needs rows, windows or both.
	rows?: #Rows
	// More windows, after the one that rows makes.
	windows?: [...#Window] @want("a list of windows, each starting with a dash")

	// How tasks are handed to agents.
	orchestrator: #Orchestrator
	// How you are told that an agent needs you, or has finished.
	notifications: #Notifications
	fleet?: #Fleet
	// Tasks and prompts that recur.
	schedules?: [...#Schedule] @want("a list of schedules, each starting with a dash")
	// How to read and drive agent programs that are not built in.
	profiles?: {[#Label]: #Profile} @want("names and profiles, as in {aider: {input: ..., empty: ...}}")

	// Another name for dashboard.
	command_center?: {port?: #Port, enabled?: bool @note("has no effect: tmux-ide dashboard starts it")}
	// Where tmux-ide dashboard listens; port 6060 by default.
	dashboard?: {port?: #Port}
	auth?:   #Auth   @warn("is not supported: the dashboard has a token of its own, which is always on")
	tunnel?: #Tunnel @warn("is not supported: forward the dashboard's port with ssh -L")
	hq?:     #HQ     @warn("is not supported: use fleet for agents on other machines")
} @want("keys such as name and rows") @unknown(panes="panes go inside a row: put them under rows")

// A window has rows, or else panes that are tiled.
#Window: {
	// The window's name, which no other may have.
	name!: #Label
	rows?:   #Rows
	// With tiled, the panes form an even grid.
	layout?: "tiled"
	// The panes of a tiled window.
	panes?: #Panes
} @noun("a window") @want("a name, and rows or tiled panes")

// Rows are stacked from top to bottom.
#Rows: [#Row, ...#Row] @want("a list of one or more rows, each starting with a dash")

#Row: {
	size?:  #Size
	panes!: #Panes
} @noun("a row") @want("panes, and perhaps a size") @unknown(direction="to stack panes, give one pane nested rows of its own")

// Panes run from left to right.
#Panes: [#Pane, ...#Pane] @want("a list of one or more panes, each starting with a dash")

#Pane: {
	size?: #Size
	// Splits this pane into rows. It can then have only a size besides.
	rows?: #Rows

	// Keeps the pane and its process through any change of title or place.
	id?: #Label
	// Shown on the pane's border. It is also an agent's name.
	title?: #Label
	// Runs in your shell. Without one, the pane is a plain shell. Changing it restarts the pane.
	command?: #Command
	// The working folder: relative to the project, absolute, or starting with ~.
	dir?: #Text @read(path)
	// Environment variables for this pane.
	env?: {[#Variable]: #Text} @want("names and values, as in {PORT: 3000}")
	// Selects this pane at launch, and whenever this key moves to it.
	focus?: bool
	// Makes this many copies side by side, titled with -1, -2 and so on. 0 switches the pane off.
	replicas?: int & >=0 & <=100

	// The agent's part in the team. The lead is given no tasks.
	role?: "lead" | "teammate" | "planner" | "validator" | "researcher"
	// Tasks with one of these words prefer this agent. Write a list, or use commas.
	specialty?: #Text @read(joined)
	// Globs of the files that this agent may change.
	scope?: [...#Label] @read(commas)
	// The name of a skill, whose guidance goes into this agent's prompts.
	skill?: #Text
	// Standing instructions, which go into each of this agent's prompts.
	task?: #Text
	// The kind of agent that runs here; by default, inferred from the command.
	agent?: #Agent
	// An RE2 pattern for a generic agent's empty prompt.
	ready?: #Text
	// When to run the command again after it ends; by default on-failure for agents, and otherwise never.
	restart?: #Restart
	// The profile by which the agent is read; by default, the one named after the agent or its program.
	profile?: #Label

	// Words with which a generic or exec agent starts a line to say that its task is done.
	done_marker?: #Label
	// Words with which a generic or exec agent starts a line to say that it cannot go on.
	blocked_marker?: #Label

	// Shows a widget in place of a command.
	type?: #Widget
	// The title or id of the pane that the widget acts on.
	target?: #Label
} @noun("a pane") @want("keys such as title and command, as in {command: npm run dev}") @unknown(name="did you mean \"title\"?", cmd="did you mean \"command\"?", run="did you mean \"command\"?", cwd="did you mean \"dir\"?", environment="did you mean \"env\"?", width="did you mean \"size\"?", panes="to split a pane, give it rows, each with its own panes", direction="to stack panes, give this pane nested rows")

#Agent:   "claude" | "codex" | "gemini" | "opencode" | "generic" | "exec" | "none"
#Restart: "never" | "on-failure" | "always"
#Widget:  "explorer" | "changes" | "preview" | "tasks" | "costs" | "config" | "mission-control" @means(warroom="mission-control")

// A profile says how to read and drive an agent. Its patterns are RE2, and see
// the screen as one text, with ‸ at the cursor and no dim placeholder after that.
#Profile: {
	// The built-in profile to start from; by default, the one of the same name.
	extends?: "claude" | "codex" | "gemini" | "opencode"
	// The agent whose hooks, status files and transcripts this program has.
	protocol?: "claude" | "codex"
	// A pattern for the agent's input, with the cursor in it.
	input?: #Text
	// A pattern for its input with nothing typed. The agent is idle only while this matches.
	empty?: #Text
	// A pattern for its input with only a folded paste in it.
	pasted?: #Text
	// Patterns for its other states. The first that matches decides, and inherited ones come last.
	rules?: [...#Rule]
	// Arguments that are added to its command.
	args?: [...#Text]
	// Arguments that make it go on with the conversation {id}.
	resume?: [...#Text]
	// What to type to start a new conversation.
	clear?: #Label
	// Press Enter only after it has read the paste, for a program that takes an immediate Enter for a newline.
	defer_enter?: bool
} @noun("a profile") @want("keys such as input, empty and rules")

#Rule: {
	// The agent's state while this rule matches.
	state!: "starting" | "working" | "blocked" | "limited"
	// A pattern for the pane's title.
	title?: #Text
	// A pattern for the screen. For a limit, a group named until may catch the time of day when it ends.
	screen?: #Text
	// The evidence that status and agent explain show.
	says: *"it matches a rule of its profile" | #Label
} @noun("a rule") @want("a state, and a title or screen pattern")

// The restart policy of a pane that names none.
#RestartDefaults: {
	agent: #Restart & "on-failure"
	other: #Restart & "never"
}

// Any team switches on Claude Code's agent teams.
#Team: {
	// The team's name.
	name!: #Label
	model?: #Text @note("has no effect")
	permissions?: [...#Text] @note("has no effect")
} @want("a name, as in {name: my-team}")

#Theme: {
	// The active pane's border, and the current window's name.
	accent: *"colour75" | #Colour @read(colour)
	// The other borders.
	border: *"colour238" | #Colour @read(colour)
	// The status line's background.
	bg: *"colour235" | #Colour @read(colour)
	// The text of the status line and the borders.
	fg: *"colour248" | #Colour @read(colour)
}

#Orchestrator: {
	// Runs the orchestrator.
	enabled: *false | bool
	// Hands ready work to idle agents.
	auto_dispatch: *true | bool
	// What is handed out: tasks, whole goals, or a mission's tasks, one milestone at a time.
	dispatch_mode: *"tasks" | "goals" | "missions"
	// How often everything is read again, in case an event was missed.
	poll_interval: *5000 | int & >=100 & <=86400000 @unit("milliseconds")
	// How long an agent with a task may show no activity before it is nudged.
	stall_timeout: *300000 | int & >=1 & <=31536000000 @unit("milliseconds")
	// How long after its last heartbeat an agent is restarted.
	heartbeat_timeout: *120000 | int & >=1 & <=31536000000 @unit("milliseconds")
	// How long a usage limit is taken to last, if the agent names no time.
	limit_timeout: *900000 | int & >=1 & <=31536000000 @unit("milliseconds")
	// Starts a new conversation after this many tasks; 0 is never.
	fresh_after_tasks: *0 | int & >=0
	// Starts a new conversation before a task, once this share of the context window is used.
	fresh_above_context?: #Size
	// How many agents may work at once; over 50 only in a fleet.
	max_concurrent_agents: *10 | int & >=1 & <=10000
	// The title or id of the lead's pane.
	master_pane?: #Label
	// A shell command that runs before each task's prompt is sent.
	before_run?: #Command
	// A shell command that runs when a task is done.
	after_run?: #Command
	// How long before_run or after_run may take.
	hook_timeout: *60000 | int & >=1 & <=86400000 @unit("milliseconds")
	// How long an assertion's check may take.
	check_timeout: *600000 | int & >=1 & <=86400000 @unit("milliseconds")
	// How many tasks are made for one failing assertion before you are asked.
	max_remediations: *3 | int & >=0 & <=100
	// What needs approval, unless the task says otherwise: true for finished work, or plan for the plan before it.
	review?: "true" | "false" | "plan" @read(switch)
	// With worktree, each teammate has a checkout of its own, and its work lands through a merge queue.
	isolation: *"shared" | "worktree" @means(worktrees=worktree)
	// A shell command that prepares a new worktree, such as npm ci.
	worktree_setup?: #Command
	// Ignored files to copy into a new worktree, such as .env.
	worktree_copy?: [...#Inside] @read(commas)
	// A shell command that rebased work must pass before it lands.
	gate?: #Command
	// Pushes the branch after each landing.
	push?: string & =~"^[^-\\s]\\S*$" @read(switch) @want("true, false or the name of a remote")
	// Opens a pull request with gh when a mission that has a branch is complete.
	pull_request: *false | bool
	// Dispatches nothing, and changes no task, goal or milestone.
	dry_run: *false | bool
	// With false, the panes that have a type are left out.
	widgets: *true | bool

	// Another name for dashboard.port.
	port?: #Port
	// Addresses that events are posted to.
	webhooks?: [...#Webhook] @want("a list of webhooks, each starting with a dash")
	// Services that prompts tell agents about. They are never started.
	services?: {[#Label]: #Service}
	// When to call for research.
	research?: #Research
	// What tokens cost, by the model's name or the start of it.
	prices?: {[#Label]: #Price}
} @want("keys and values, as in {enabled: true}") @unknown(worktree_root="it is left over from an old version: remove it", cleanup_on_done="it is left over from an old version: remove it")

#Notifications: {
	// Shows a message in each attached terminal.
	tmux: *true | bool
	// Shows desktop notifications; by default, if there is a desktop.
	desktop?: bool
	// The events that go to the desktop; by default, the notable ones.
	desktop_events?: [...#Label] @read(commas)
	// How long an agent must have worked for its finishing to be announced.
	finished_after: *10000 | int & >=0 & <=86400000 @unit("milliseconds")
} @want("keys and values, as in {desktop: false}") @unknown(webhooks="webhooks go under orchestrator", events="did you mean \"desktop_events\"?")

#Webhook: {
	// Where events are posted. ${NAME} is a variable of the shell that launches the project.
	url!: string & =~"^(https?://|\\$\\{)\\S+$" @want("an address that starts with http:// or https://, or a variable as in ${HOOK_URL}")
	// The form of the body.
	format: *"json" | "slack" | "telegram"
	// The events to post; by default all for json, and otherwise the notable ones.
	events?: [...#Label] @read(commas)
	// Signs the body, in X-Signature-256. Write ${NAME} to keep it out of this file.
	secret?: #Text
	// The Telegram chat to post to.
	chat_id?: #Label
} @noun("a webhook")

#Price: {
	// Dollars for a million input tokens.
	input!: number & >=0
	// Dollars for a million output tokens.
	output!: number & >=0
	// Dollars for a million tokens read from the cache; by default, as for input.
	cache_read?: number & >=0
	// Dollars for a million tokens written to the cache; by default, as for input.
	cache_write?: number & >=0
} @noun("a price")

#Schedule: {
	// What status and events call this schedule.
	name?: #Label
	// The time between firings. Give this or cron.
	every?: string & =~"^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$" @read(duration) @want("a time such as 30s, 5m, 2h or 1d")
	// A cron expression, in local time. Give this or every.
	cron?: #Label
	// The task to create each time. Give this or send.
	task?: {
		// The task's title.
		title!: #Label
		// What the agent is to do.
		description?: #Text
		// Lower is more urgent.
		priority?: int
		// Agents with one of these words are preferred.
		specialty?: #Text @read(joined)
		// The agent that is to do it.
		assignee?: #Label
		// The task's tags.
		tags?: [...#Label] @read(commas)
	} @short(title) @want("a title, or keys such as title and description")
	// The prompt to send each time. Give this or task.
	send?: #Text
	// The agent that gets the prompt; by default, the lead.
	to?: #Label
} @noun("a schedule") @want("keys such as every and task") @unknown(prompt="did you mean \"send\"?", message="did you mean \"send\"?", target="did you mean \"to\"?")

// Agents on other machines, which join through Redis.
#Fleet: {
	// The address of Redis. Write $REDIS_URL to take it from the environment.
	redis!: #Label
	// A file with the certificate that rediss:// is to trust.
	ca?: #Label
	// Goes before each Redis key that tmux-ide makes.
	prefix?: #Label
	// The git remote through which code travels.
	remote: *"origin" | string & =~"^[^-\\s]\\S*$" @want("the name of a git remote")
	// Redis lists whose items become tasks.
	queues?: [...#Queue] @want("a list of queues, each starting with a dash")
} @want("keys such as redis, as in {redis: $REDIS_URL}")

#Queue: {
	// The Redis list to take items from.
	list!: #Label
	// The specialty of its tasks.
	specialty?: #Text @read(joined)
	// What to do with each item.
	description?: #Text
	// The priority of its tasks; lower is more urgent.
	priority?: int
	// What needs approval: true for finished work, or plan for the plan before it.
	review?: "true" | "false" | "plan" @read(switch)
	// The list that each finished task's summary is pushed onto.
	next?: #Label
} @noun("a queue") @want("keys such as list and specialty") @unknown(name="did you mean \"list\"?", key="did you mean \"list\"?")

#Service: {
	// The command that starts the service.
	command!: #Text
	// The port that it listens on.
	port?: #Port
	// How to tell that it is up.
	healthcheck?: #Text
}

#Research: {
	// Lets the triggers create research tasks.
	enabled?: bool
	// The occasions that call for research.
	triggers?: {
		// When a mission starts.
		mission_start?: bool
		// When a milestone is complete.
		milestone_complete?: bool
		// When several retries come close together.
		retry_cluster?: bool
		// When an agent stalls.
		stall_detected?: bool
		// When an agent reports an issue that it has found.
		discovered_issue?: bool
		// Each time this many of a milestone's tasks are done.
		milestone_progress?: int & >=0
		// At this interval.
		periodic_minutes?: number & >=0 & <=525600 @unit("minutes")
	}
}

#Auth: {
	method?:       "none" | "ssh"
	secret?:       #Text
	token_expiry?: int & >=60 @unit("seconds")
}

#Tunnel: {
	provider!:   "tailscale" | "ngrok" | "cloudflare"
	auto_start?: bool
	port?:       #Port
	domain?:     #Text
	authtoken?:  #Text
}

#HQ: {
	enabled?:            bool
	role!:               "hq" | "remote"
	hq_url?:             #Text
	secret?:             #Text
	heartbeat_interval?: int & >=1000 @unit("milliseconds")
	machine_name?:       #Text
}

// A share of the parent. Siblings without one divide what is left equally.
#Size: number & >=1 & <=100 @read(percent) @unit("a percentage")

#Inside:   string & !~"^/|^~|(^|/)\\.\\.(/|$)|\\x00" @read(trimmed) @want("a path or a glob inside the project")
#Port:     int & >=0 & <=65535
#Text:     string & !~"\\x00"                        @want("text without NUL characters")
#Command:  string & !~"\\x00"                        @read(command) @want("text without NUL characters")
#Label:    string & =~"^[^\\x00-\\x1f\\x7f-\\x9f]+$" @read(trimmed) @want("one line of text without control characters")
#Variable: string & =~"^[A-Za-z_][A-Za-z0-9_]*$"     @want("letters, digits and underscores, not starting with a digit")

// Colours go into tmux styles, so only what tmux knows is let through. Case
// and spaces do not matter, and 75 or color75 is read as colour75.
#Colour: string & =~"^(\(_basic)|\(_numbered)|#[0-9a-f]{6}|\(_x11))$" @want("a tmux colour, such as red, brightblue, colour75, \"#ff8800\" or default")

_basic:    "default|terminal|(bright)?(black|red|green|yellow|blue|magenta|cyan|white)|9?[0-7]"
_numbered: "colour(25[0-5]|2[0-4][0-9]|[01]?[0-9]?[0-9])"
_x11:      "gr[ae]y(100|[1-9]?[0-9])?|(\(_x11Shaded))[1-4]?|\(_x11Plain)"

// The X11 names that also come in four numbered shades, then the rest.
_x11Shaded: "antiquewhite|aquamarine|azure|bisque|blue|brown|burlywood|cadetblue|chartreuse|chocolate|coral|cornsilk|cyan|" +
	"dark(goldenrod|olivegreen|orange|orchid|seagreen|slategray)|deep(pink|skyblue)|dodgerblue|firebrick|gold|goldenrod|green|" +
	"honeydew|hotpink|indianred|ivory|khaki|lavenderblush|lemonchiffon|light(blue|cyan|goldenrod|pink|salmon|skyblue|steelblue|yellow)|" +
	"magenta|maroon|medium(orchid|purple)|mistyrose|navajowhite|olivedrab|orange|orangered|orchid|pale(green|turquoise|violetred)|" +
	"peachpuff|pink|plum|purple|red|rosybrown|royalblue|salmon|seagreen|seashell|sienna|skyblue|slateblue|slategray|snow|" +
		"springgreen|steelblue|tan|thistle|tomato|turquoise|violetred|wheat|yellow"
_x11Plain: "aliceblue|aqua|beige|blanchedalmond|blueviolet|cornflowerblue|crimson|" +
	"dark(blue|cyan|gr[ae]y|green|khaki|magenta|red|salmon|slateblue|slategrey|turquoise|violet)|dimgr[ae]y|floralwhite|" +
	"forestgreen|fuchsia|gainsboro|ghostwhite|greenyellow|indigo|lavender|lawngreen|" +
	"light(coral|goldenrodyellow|gr[ae]y|green|seagreen|slateblue|slategr[ae]y)|lime|limegreen|linen|" +
	"medium(aquamarine|blue|seagreen|slateblue|springgreen|turquoise|violetred)|midnightblue|mintcream|moccasin|navy|navyblue|" +
	"oldlace|olive|palegoldenrod|papayawhip|peru|powderblue|rebeccapurple|saddlebrown|sandybrown|silver|slategrey|teal|violet|" +
	"(web|x11)(gr[ae]y|green|maroon|purple)|whitesmoke|yellowgreen"
