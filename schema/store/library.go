package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/schema"
)

// Paths within a project. The user's home folder can have a skillsDir too.
const (
	skillsDir  = ".tmux-ide/skills"
	libraryDir = ".tmux-ide/library"
	agentsFile = "AGENTS.md"
)

var errManySkills = fmt.Errorf("the limit is %d skills in a folder", schema.MaxSkills)

// The versions that were last read, by absolute path. They are the process's,
// since its projects share the user's skills.
var (
	skillShelf = newShelf(schema.ParseSkill)
	docShelf   = newShelf(schema.ParseDoc)
)

// Library reads the project's and the user's skills, AGENTS.md, and those
// documents of .tmux-ide/library that docs name without their ".md". A name may
// be any text: it is only compared with what the folder lists.
func (s *Store) Library(docs ...string) *schema.Library {
	l := &schema.Library{Docs: map[string]schema.Doc{}}
	s.readSkills(l, skillsDir)
	if home, err := os.UserHomeDir(); err == nil {
		if home, err = RealPath(home); err == nil && home != s.root {
			new(Store).readSkills(l, filepath.Join(home, skillsDir)) // with no root, paths are absolute
		}
	}
	l.Agents = s.readDoc(l, agentsFile)
	if len(docs) == 0 {
		return l
	}
	paths := s.markdownIn(l, libraryDir)
	for _, name := range docs {
		if _, read := l.Docs[name]; read {
			continue
		}
		if path := withStem(paths, name); path != "" {
			l.Docs[name] = s.readDoc(l, path)
		}
	}
	return l
}

func (s *Store) readSkills(l *schema.Library, dir string) {
	// Of two files with one name, the one that is called by it wins over a copy.
	var called, others []*schema.Skill
	paths := s.markdownIn(l, dir)
	if len(paths) > schema.MaxSkills {
		l.Problems = append(l.Problems, unreadable(dir, errManySkills)...)
		return
	}
	for _, path := range paths {
		f := skillShelf.load(s, path)
		if f == nil {
			continue
		}
		l.Problems = append(l.Problems, f.problems...)
		switch {
		case f.value == nil:
		case strings.EqualFold(f.value.Name, schema.Stem(path)):
			called = append(called, f.value)
		default:
			others = append(others, f.value)
		}
	}
	l.AddSkills(append(called, others...))
}

func (s *Store) readDoc(l *schema.Library, path string) schema.Doc {
	f := docShelf.load(s, path)
	if f == nil {
		return schema.Doc{}
	}
	for _, d := range f.problems {
		d.Severity = schema.Warning // prompts go out without it, and say so
		l.Problems = append(l.Problems, d)
	}
	if f.value == nil {
		return schema.Doc{Path: path, Trouble: strings.TrimPrefix(f.problems[0].Message, "cannot be read: ")}
	}
	return *f.value
}

// markdownIn lists the paths of a folder's Markdown files in order, without what
// editors leave beside them.
func (s *Store) markdownIn(l *schema.Library, dir string) (paths []string) {
	names, err := listDir(s.abs(dir))
	if err != nil {
		l.Problems = append(l.Problems, unreadable(dir, err)...)
	}
	for _, name := range names {
		if isSaved(name, ".md") {
			paths = append(paths, dir+"/"+name)
		}
	}
	slices.Sort(paths)
	return paths
}

// withStem finds the path with this stem, or else with it in another case, so
// that every file system gives the same answer.
func withStem(paths []string, name string) (found string) {
	for _, path := range paths {
		if schema.Stem(path) == name || found == "" && strings.EqualFold(schema.Stem(path), name) {
			found = path
		}
	}
	return found
}

// Plans sums up the documents in plans/, but for the roadmap.
func (s *Store) Plans() (plans []schema.PlanDoc) {
	var unheard schema.Library // one that cannot be read is listed by its name
	for _, path := range s.markdownIn(&unheard, "plans") {
		if plan := s.readDoc(&unheard, path).Plan(); !strings.EqualFold(plan.Name, "roadmap") {
			plans = append(plans, plan)
		}
	}
	return plans
}
