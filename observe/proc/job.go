package proc

import (
	"context"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// Job returns the arguments of each program in the pipeline that has a pane's
// terminal, without the programs that those have started.
func Job(ctx context.Context, leader int) (job [][]string) {
	foreground := Foreground(leader)
	members, _ := Members(ctx, leader) // then nothing is known to run
	members = slices.DeleteFunc(members, func(pid int) bool {
		group, err := unix.Getpgid(pid)
		return err != nil || group != foreground
	})
	slices.Sort(members)
	for _, pid := range members {
		p := &process.Process{Pid: int32(pid)}
		parent, err := p.PpidWithContext(ctx)
		// An orphan of the job is no part of its pipeline.
		if err != nil || slices.Contains(members, int(parent)) || pid != foreground && !In(leader, int(parent)) {
			continue
		}
		if args, err := p.CmdlineSliceWithContext(ctx); err == nil && len(args) > 0 {
			job = append(job, args)
		}
	}
	return job
}

// Group returns the arguments of every process in one of a pane's jobs, and when that began.
func Group(ctx context.Context, leader, group int) (commands [][]string, started time.Time) {
	members, _ := Members(ctx, leader) // then nothing is known to run
	for _, pid := range members {
		p := &process.Process{Pid: int32(pid)}
		if its, err := unix.Getpgid(pid); err != nil || its != group {
			continue
		}
		if args, err := p.CmdlineSliceWithContext(ctx); err == nil && len(args) > 0 {
			commands = append(commands, args)
		}
		if at, err := p.CreateTimeWithContext(ctx); err == nil && (started.IsZero() || at < started.UnixMilli()) {
			started = time.UnixMilli(at)
		}
	}
	// The system gives the time of its boot, from which this is counted, to the second.
	return commands, started.Add(-time.Second)
}
