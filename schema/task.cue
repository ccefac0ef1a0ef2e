// A file in .tasks/tasks. A null or empty value is the same as leaving the field
// out, and fields that are not named here are kept.

#Task: {
	"_version"?: #Version
	id!:         #ID
	title!:      #Title
	description: *"" | string                                @alias(desc)
	status:      *"todo" | "in-progress" | "review" | "done" @means(pending=todo, open=todo, notstarted=todo, doing="in-progress", started="in-progress", wip="in-progress", inreview=review, completed=done, complete=done, finished=done)
	waitingFor?: "approval" | "landing" | "human"            // in review only
	priority:    *2 | int                                    @want("a whole number, where 1 is more urgent than 2")
	assignee?:   string                                      @read(trimmed) @alias(assigned, assignedTo)
	goal?:       string                                      @read(trimmed) @alias(goalId)
	milestone?:  string                                      @read(trimmed) @alias(milestoneId)
	specialty?:  string                                      @read(joined) @alias(speciality) // comma-separated, or a list
	tags?: [...string] @read(commas)
	depends_on?: [...#Dependency] @read(commas) @alias(depends, dependencies, deps, blockedBy)
	fulfills?: [...string] @read(commas) @alias(fulfils) // assertion ids
	review?: "true" | "false" | "plan" @read(switch) @foreign("true, false or \"plan\"") // what needs approval

	intake?: {key!: string, list?: string, forwarded?: bool} @foreign("a key, and perhaps a list") // the queue or request that it came from
	attempts?: [...#Attempt]
	retryCount:   *0 | int & >=0
	maxRetries:   *5 | int & >=0
	lastError?:   string
	nextRetryAt?: #Time

	proof?:          #Proof
	salientSummary?: string
	discoveredIssues?: [...string]
	discoveredTasks?: [...string] // the ids of the tasks made of those, in their order
	created?: #Time @alias(createdAt)
	updated?: #Time @alias(updatedAt)
	...
} @want("an object with an id and a title")

// A task's id, or its title where no other task has that.
#Dependency: string & =~"\\S" @read(trimmed) @noun("a dependency") @want("the id of a task, such as \"003\"")

// One agent's go at the task.
#Attempt: {
	"number"!: int & >=1
	agent?: {name?: string, host?: string, id?: string, incarnation?: string}
	dispatched?: bool
	started?:    #Time
	ended?:      #Time
	outcome?:    "done" | "failed" | "released" | "aborted" | "returned"
	submits?:    "work" | "plan" // for approval
	plan?:       string
	ruling?: {approved!: bool, by?: string, at?: #Time, reason?: string}
	// These become paths and arguments of git.
	git?: {
		worktree?: string & =~"^[a-z0-9][a-z0-9-]*$" @want("the name of a folder in .worktrees")
		branch?:   string & =~"^tmux-ide/[\\w-]+$"   @want("a branch that starts with tmux-ide/")
		base?:     string & =~"^[^-\\s]\\S*$"        @want("the name of a branch")
		commit?:   string & =~"^[0-9a-f]+$"          @want("the id of a commit")
		settled?:  #Time
	}
	scope?: [...string & =~"."] @foreign("a list of globs") // its agent's, as last declared
	error?:   string @foreign("text") // why it could not be started
	proof?:   #Proof // these two once it is superseded
	summary?: string @foreign("text")
	...
} @noun("an attempt")

#Proof: {
	tests?: {passed!: int & >=0, total!: int & >=0, ...} @want("counts, as in {\"passed\": 9, \"total\": 10}")
	pr?: {"number"!: int & >=0, url?: string, status?: string, ...} @short(number)
	ci?: {status!: string, url?: string, ...} @short(status)
	notes?: string @alias(note)
	...
} @short(notes) @want("text, or an object with notes, tests, pr or ci")
