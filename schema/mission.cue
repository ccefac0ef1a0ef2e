// .tasks/mission.json, the files in .tasks/goals, and the state of validation and research.

#Mission: {
	"_version"?: #Version
	title:       *"" | string
	description: *"" | string
	status:      *"active" | "planning" | "validating" | "complete" @means(completed=complete, done=complete, inprogress=active)
	verified?:   bool @foreign("true or false") // the loop completed it
	branch?:     string
	milestones: [...#Milestone]
	since?:  #Time  @foreign("a time") // when it replaced another
	earlierTasks?: #TaskSet @foreign("attempt numbers by task id") // done by then, so not its own
	intake?: {key!: string} @foreign("a key") // the worker's request that set it
	created: #Stamp @alias(createdAt)
	updated: #Stamp @alias(updatedAt)
	...
} @want("an object with a title and milestones")

#Milestone: {
	id!:         #ID
	title!:      #Title
	description: *"" | string
	status:      *"locked" | "active" | "validating" | "done" @means(completed=done, complete=done, inprogress=active, pending=locked, todo=locked)
	verified?:   bool @foreign("true or false") // the loop closed it
	order?:      int & >=0                                    @alias(sequence) // its place in the list by default
	intake?: {key!: string} @foreign("a key") // the worker's request that created it
	created:     #Stamp                                       @alias(createdAt)
	updated:     #Stamp                                       @alias(updatedAt)
	...
} @noun("a milestone") @want("an object with an id and a title")

#Goal: {
	"_version"?: #Version
	id!:         #ID // or else the number that starts the file's name
	title!:      #Title
	description: *"" | string
	status:      *"todo" | "in-progress" | "done" @means(pending=todo, open=todo, active="in-progress", completed=done, complete=done)
	verified?:   bool @foreign("true or false") // the loop closed it
	acceptance:  *"" | string
	priority:    *2 | int @want("a whole number, where 1 is more urgent than 2")
	assignee?:   string   @read(trimmed) @alias(assigned, assignedTo)
	specialty?:  string   @read(joined) @alias(speciality)
	milestone?:  string   @read(trimmed) @alias(milestoneId)
	openTasks?:  #TaskSet @foreign("attempt numbers by task id") // unfinished when a person closed it
	intake?: {key!: string} @foreign("a key") // the worker's request that created it
	created:     #Stamp   @alias(createdAt)
	updated:     #Stamp   @alias(updatedAt)
	...
} @want("an object with an id and a title")

#ValidationState: {
	assertions: {[string]: #Verdict}
	lastVerified?: #Time
	...
} @want("an object with assertions")

#Verdict: {
	status:      *"pending" | "passing" | "failing" | "blocked" @means(pass=passing, passed=passing, fail=failing, failed=failing)
	verifiedBy?: string
	verifiedAt?: #Time
	evidence?:   string
	blockedBy?:  string
	digest?:     string // of the assertion as it stood
	commit?:     string @foreign("the id of a commit") // that its check ran on
	finishedTasks?: #TaskSet @foreign("attempt numbers by task id") // of those that fulfil it, at a validator's verdict
	...
} @short(status)

// The number of each task's last attempt, by id.
#TaskSet: {[string]: int & >=0}

#ResearchState: {
	lastResearchAt: {[string]: #Time}
	missionStartAnalyzed: *false | bool
	milestoneTaskCounts: {[string]: int & >=0}
	...
} @want("an object")

#Stamp: *"1970-01-01T00:00:00.000Z" | #Time @read(time)
