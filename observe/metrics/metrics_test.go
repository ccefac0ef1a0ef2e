package metrics

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"tmux-ide/observe/journal"
	"tmux-ide/schema"
	"tmux-ide/schema/state"
	"tmux-ide/schema/store"
)

var (
	epoch = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	ann   = schema.AgentRef{Name: "Ann", ID: "ann", Host: "desk", Incarnation: "first"}
)

func at(seconds int) time.Time { return epoch.Add(time.Duration(seconds) * time.Second) }

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// project has a state folder, and a board that is not in files.
type project struct {
	root  string
	board *schema.Board
}

func newProject(t *testing.T) *project {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	p := &project{root: t.TempDir(), board: &schema.Board{ByID: map[string]*schema.Task{}}}
	must(os.MkdirAll(state.Project(p.root), 0o700))
	return p
}

// did adds a task that an agent finished.
func (p *project) did(agent schema.AgentRef, from, to int) {
	task := &schema.Task{ID: fmt.Sprint(len(p.board.Tasks) + 1), Status: schema.Done, Attempts: []schema.Attempt{
		{Number: 1, Agent: agent, Dispatched: true, Started: at(from), Ended: at(to), Outcome: schema.OutcomeDone},
	}}
	p.board.Tasks, p.board.ByID[task.ID] = append(p.board.Tasks, task), task
}

func (p *project) hold(name string, agent schema.AgentRef, noted int) {
	must(note(p.root, holding{Noted: at(noted), Transcript: filepath.Join(p.root, name), Agent: agent, Since: epoch}))
}

func (p *project) write(name, text string) {
	must(os.WriteFile(filepath.Join(p.root, name), []byte(text), 0o600))
}

func (p *project) read() *Metrics {
	return Read(store.Open(p.root), p.board, nil, epoch.AddDate(1, 0, 0))
}

// outputs gives the output tokens of each task and agent.
func (p *project) outputs() map[string]int64 {
	m, all := p.read(), map[string]int64{}
	for _, task := range m.Tasks() {
		all[task.ID] = task.Usage.Output
	}
	for _, agent := range m.Agents() {
		all[agent.Name] = agent.Usage.Output
	}
	return all
}

func (p *project) expect(t *testing.T, when string, want map[string]int64) {
	t.Helper()
	if diff := cmp.Diff(want, p.outputs()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", when, diff)
	}
}

func prompt(second int) string {
	return fmt.Sprintf(`{"type":"user","timestamp":%q,"message":{"content":"Go on."}}`+"\n", at(second).Format(time.RFC3339))
}

func reply(second, output int) string {
	return fmt.Sprintf(`{"type":"assistant","timestamp":%q,"message":{"id":"m%d","model":"m","usage":{"output_tokens":%d}}}`+"\n",
		at(second).Format(time.RFC3339), second, output)
}

func TestLookingInBetweenChangesNothing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		p, want, text := newProject(t), map[string]int64{"Ann": 0}, ""
		for turn, forTask := range rapid.SliceOfN(rapid.Bool(), 1, 4).Draw(r, "turns") {
			text += prompt(100*turn + 1)
			var spent int64
			// Of the replies at 10, 30 and 50, the last comes after its task is done.
			for i, output := range rapid.SliceOfN(rapid.IntRange(2, 99), 1, 3).Draw(r, "replies") {
				text += reply(100*turn+10+20*i, output/2) + reply(100*turn+10+20*i, output)
				spent += int64(output)
			}
			if want["Ann"] += spent; forTask {
				p.did(ann, 100*turn, 100*turn+40)
				want[fmt.Sprint(len(p.board.Tasks))] = spent
			}
		}
		p.hold("first.jsonl", ann, 0)
		for end := 0; end < len(text); p.read() {
			end = min(end+rapid.IntRange(1, len(text)).Draw(r, "bytes")+100, len(text))
			p.write("first.jsonl", text[:end])
		}
		p.hold("fork.jsonl", ann, 500)
		p.write("fork.jsonl", text)
		if diff := cmp.Diff(want, p.outputs()); diff != "" {
			r.Fatal(diff)
		}
	})
}

func TestRepliesWaitForATaskThatIsAway(t *testing.T) {
	p := newProject(t)
	p.hold("a.jsonl", ann, 0)
	p.write("a.jsonl", prompt(1)+reply(2, 7))
	p.expect(t, "on another branch", map[string]int64{"Ann": 7})
	must(os.Remove(filepath.Join(p.root, "a.jsonl")))
	p.did(schema.AgentRef{Name: "Ann", ID: "ann", Host: "laptop", Incarnation: "other"}, 0, 5)
	p.expect(t, "with a task that was done elsewhere", map[string]int64{"Ann": 7, "1": 0})
	p.did(ann, 0, 5)
	p.expect(t, "with its own back", map[string]int64{"Ann": 7, "1": 0, "2": 7})
}

func TestClosingReplyIsNotTheNextTasks(t *testing.T) {
	p := newProject(t)
	p.did(ann, 0, 10)
	p.did(ann, 11, 30)
	p.hold("a.jsonl", ann, 0)
	p.write("a.jsonl", prompt(1)+reply(12, 1)+prompt(13)+reply(14, 20))
	p.expect(t, "dispatched", map[string]int64{"Ann": 21, "1": 1, "2": 20})

	must(os.Remove(string(spendingCache(p.root))))
	p.board.ByID["2"].Attempts[0].Dispatched = false
	p.expect(t, "claimed within the turn", map[string]int64{"Ann": 21, "1": 0, "2": 21})
}

func TestConversationChangesHands(t *testing.T) {
	p := newProject(t)
	p.hold("a.jsonl", ann, 0)
	p.hold("a.jsonl", schema.AgentRef{Name: "Bob", ID: "bob"}, 10)
	p.write("a.jsonl", reply(5, 1)+reply(15, 20))
	p.expect(t, "resumed by another", map[string]int64{"Ann": 1, "Bob": 20})
}

func TestWorkThatTheMergeQueueReturnedCounts(t *testing.T) {
	p := newProject(t)
	p.did(ann, 0, 10)
	task := p.board.ByID["1"]
	task.Status, task.Attempts[0].Outcome = schema.Todo, schema.OutcomeReturned
	if agent := p.read().Agents()[0]; agent.RetryCount != 1 || !agent.Usage.Partial {
		t.Errorf("want a retry, and tokens that are missing; got %+v", agent)
	}
}

func TestBlocksCountsEachWaitingTaskOnce(t *testing.T) {
	p := newProject(t)
	for _, on := range [][]string{{"4"}, {"1"}, {"1", "missing"}, {"2", "3"}, {"4"}, {"5"}, {"5"}} {
		p.did(ann, 0, 1)
		task := p.board.Tasks[len(p.board.Tasks)-1]
		task.Status, task.DependsOn = schema.Todo, on
	}
	p.board.ByID["7"].Status = schema.Done
	blocks := blocker(p.board)
	if got := fmt.Sprint(blocks("1"), blocks("5"), blocks("6"), blocks("3")); got != "5 1 0 5" {
		t.Errorf("got %s", got)
	}
}

func TestEndOfASessionKeepsTotalsThatNobodyHasLookedAt(t *testing.T) {
	p := newProject(t)
	p.write("a.jsonl", reply(5, 7))
	synctest.Test(t, func(*testing.T) {
		time.Sleep(time.Until(at(10)))
		p.hold("a.jsonl", ann, 0)
		must(Release(p.root))
		time.Sleep(time.Minute)
	})
	must(os.Remove(filepath.Join(p.root, "a.jsonl")))
	p.expect(t, "once the transcript is deleted", map[string]int64{"Ann": 7})
}

func TestFilesThatGoWrong(t *testing.T) {
	p := newProject(t)
	p.hold("a.jsonl", ann, 0)
	long := strings.Replace(reply(1, 1), `"model"`, `"content":"`+strings.Repeat("x", 1<<20)+`\ud83d","model"`, 1)
	p.write("a.jsonl", long+reply(2, 20))
	p.expect(t, "a long line", map[string]int64{"Ann": 21})

	must(os.WriteFile(string(spendingCache(p.root)), []byte("damaged"), 0o600))
	p.expect(t, "a damaged cache", map[string]int64{"Ann": 21})

	p.write("a.jsonl", reply(2, 20)+reply(3, 300))
	p.expect(t, "a transcript that was cut down", map[string]int64{"Ann": 321})
}

func TestCacheStaysSmall(t *testing.T) {
	const replies = 5 * maxLoose
	p := newProject(t)
	p.did(ann, 0, 2*replies)
	p.hold("a.jsonl", ann, 0)
	var text strings.Builder
	for i := range 2 * replies {
		text.WriteString(prompt(2*i+1) + reply(2*i+1, 1))
	}
	p.write("a.jsonl", text.String())
	p.expect(t, "many turns", map[string]int64{"Ann": 2 * replies, "1": replies})
	if n := len(spendingCache(p.root).load().Spells); n != maxLoose+2 {
		t.Errorf("it keeps %d spells", n)
	}
}

func TestTimelineOfMonthsIsBounded(t *testing.T) {
	const days, day, hour = 300, 24 * 3600, 3600
	p := newProject(t)
	var events []journal.Event
	for d := range days {
		p.did(ann, d*day+hour, d*day+2*hour)
		events = append(events,
			journal.Event{Seq: int64(2*d + 1), Timestamp: at(d * day), Type: journal.SessionStart},
			journal.Event{Seq: int64(2*d + 2), Timestamp: at(d*day + 8*hour), Type: journal.SessionEnd})
	}
	must(journal.Of(p.root).Append(events))
	p.did(ann, -200*365*day, -199*365*day) // a slip of the hand
	for _, most := range []int{24, MaxSamples} {
		samples := p.read().Timeline(time.Time{}, most)
		if n := len(samples); n > most || n < most/4 || samples[n-1].CompletedTasks != days+1 {
			t.Errorf("%d samples for at most %d, the last being %+v", n, most, samples[n-1])
		}
	}
	if samples := p.read().Timeline(at((days-1)*day), MaxSamples); len(samples) != 8*12 {
		t.Errorf("the last day has %d samples", len(samples))
	}
}
