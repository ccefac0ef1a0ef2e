package schema

import (
	"errors"
	"fmt"
)

// Code classifies a Failure for scripts.
type Code string

// The codes that --json reports.
const (
	CodeUsage             Code = "USAGE"
	CodeConflict          Code = "CONFLICT"
	CodeExists            Code = "EXISTS"
	CodeTimeout           Code = "TIMEOUT"
	CodeCycle             Code = "CYCLE"
	CodeConfigNotFound    Code = "CONFIG_NOT_FOUND"
	CodeInvalidConfig     Code = "INVALID_CONFIG"
	CodeReadError         Code = "READ_ERROR"
	CodeWriteError        Code = "WRITE_ERROR"
	CodeBeforeFailed      Code = "BEFORE_HOOK_FAILED"
	CodeNotRunning        Code = "NOT_RUNNING"
	CodeNotFound          Code = "NOT_FOUND"
	CodePaneNotFound      Code = "PANE_NOT_FOUND"
	CodeTaskNotFound      Code = "TASK_NOT_FOUND"
	CodeGoalNotFound      Code = "GOAL_NOT_FOUND"
	CodeMilestoneNotFound Code = "MILESTONE_NOT_FOUND"
	CodeMissionNotSet     Code = "MISSION_NOT_SET"
	CodeAssertionNotFound Code = "VALIDATION_ASSERTION_NOT_FOUND"
	CodeDependencyUnmet   Code = "TASK_DEPENDENCY_UNMET"
	CodeAlreadyAssigned   Code = "TASK_ALREADY_ASSIGNED"
	CodeStaleAttempt      Code = "STALE_ATTEMPT"
	CodeInvalidTask       Code = "VALIDATION_FAILED"
	CodeInvalidRow        Code = "INVALID_ROW"
	CodeInvalidPane       Code = "INVALID_PANE"
	CodeSessionNotFound   Code = "SESSION_NOT_FOUND"
	CodeGit               Code = "GIT_ERROR"
	CodeTmux              Code = "TMUX_ERROR"
	CodeInternal          Code = "INTERNAL"
)

// Failure is a refusal that every front end shows the same way.
type Failure struct {
	Message  string      `json:"error"`
	Code     Code        `json:"code"`
	Problems Diagnostics `json:"problems,omitempty"`
}

// Failf builds a Failure with a formatted message.
func Failf(code Code, format string, args ...any) *Failure {
	return &Failure{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (f *Failure) Error() string { return f.Message }

// AsFailure returns the Failure in err, or else makes one of it.
func AsFailure(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	return &Failure{Code: CodeInternal, Message: err.Error()}
}

// NoTask is the failure for an id that no task has.
func NoTask(id string) error {
	return Failf(CodeTaskNotFound, "there is no task %s; see tmux-ide task list", id)
}
