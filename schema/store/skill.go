package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-ide/schema"
)

// CheckSkills reports the panes whose skill does not exist, and what is wrong
// with any skill or document that a prompt could use. The problems cover the
// panes too. Other faults of ide.yml are left to [schema.ParseConfig].
func (s *Store) CheckSkills() (unresolved []schema.SkillRef, problems schema.Diagnostics) {
	var docs []string
	for _, path := range s.markdownIn(&schema.Library{}, libraryDir) {
		docs = append(docs, schema.Stem(path))
	}
	l := s.Library(docs...)
	if config, err := s.ReadConfig(); err == nil {
		unresolved, problems = l.Unresolved(config.Name, config.Data)
	}
	return unresolved, slices.Concat(problems, l.Problems)
}

// CreateSkill starts a skill of the project, and returns its path there. It
// never overwrites.
func (s *Store) CreateSkill(name string) (path string, err error) {
	name = strings.TrimSuffix(strings.TrimSpace(name), ".md")
	data, err := schema.NewSkillFile(name)
	if err != nil {
		return "", err
	}
	if path := s.skillFile(s.Library(), name); path != "" {
		return "", schema.Failf(schema.CodeExists, "the skill %q is already in %s", name, path)
	}
	path = skillsDir + "/" + name + ".md"
	return path, s.addSkillFile(path, data)
}

// UpdateSkill replaces the whole of a skill's file with data, once that has been
// checked; its problems are reported as those of source. A built-in or the user's
// own skill stays as it is, and the project gets a file that takes its place.
func (s *Store) UpdateSkill(name, source string, data []byte) (path string, warnings schema.Diagnostics, err error) {
	l := s.Library()
	path, write := s.skillFile(l, name), s.replaceSkillFile
	if path == "" {
		old, err := FindSkill(l, name)
		if err != nil {
			return "", nil, err
		}
		path, write = skillsDir+"/"+old.Name+".md", s.addSkillFile
	}
	skill, problems := schema.ParseSkill(path, data)
	for i := range problems {
		problems[i].File = source
	}
	var failure *schema.Failure
	switch {
	case skill == nil:
		failure = schema.Failf(schema.CodeInvalidConfig, "%s is not a valid skill, so nothing was changed", source)
	case skill.Body == "":
		failure = schema.Failf(schema.CodeInvalidConfig, "%s has no guidance in it, so nothing was changed", source)
	case !strings.EqualFold(skill.Name, strings.TrimSpace(name)):
		failure = schema.Failf(schema.CodeConflict, "%s would rename the skill to %q; give it the line \"name: %s\"", source, skill.Name, name)
	default:
		return path, problems, write(path, data)
	}
	failure.Problems = problems.Of(schema.Error)
	return "", nil, failure
}

// DeleteSkill removes a skill's file from the project, and returns its path there.
func (s *Store) DeleteSkill(name string) (path string, err error) {
	l := s.Library()
	if path = s.skillFile(l, name); path == "" {
		skill, err := FindSkill(l, name)
		switch {
		case err != nil:
			return "", err
		case skill.Source() == schema.SkillBuiltIn:
			return "", schema.Failf(schema.CodeNotFound, "%q is built in, and the project has no file for it", skill.Name)
		}
		return "", schema.Failf(schema.CodeNotFound, "%q is not the project's; to lose it in every project, remove %s", skill.Name, skill.File)
	}
	if err := os.Remove(s.abs(path)); err != nil {
		return "", schema.Failf(schema.CodeWriteError, "cannot remove %s: %v", path, cause(err))
	}
	syncDir(s.abs(skillsDir))
	return path, nil
}

// FindSkill is [schema.Library.Skill] for a name that a person typed.
func FindSkill(l *schema.Library, name string) (*schema.Skill, error) {
	if skill := l.Skill(name); skill != nil {
		return skill, nil
	}
	failure := schema.Failf(schema.CodeNotFound, "there is no skill %q; %s", name, l.SkillHint(name))
	failure.Problems = l.Problems.Of(schema.Error) // any bad file may be the one that was meant
	return nil, failure
}

// skillFile returns the project's file for a skill, or "". A file too broken to
// give a name goes by its own, so that it can be repaired or deleted.
func (s *Store) skillFile(l *schema.Library, name string) string {
	if skill := l.Skill(name); skill != nil && skill.Source() == schema.SkillOfProject {
		return skill.File
	}
	path := withStem(s.markdownIn(&schema.Library{}, skillsDir), strings.TrimSpace(name))
	if path == "" || skillShelf.load(s, path).get() != nil {
		return ""
	}
	return path
}

func (s *Store) addSkillFile(path string, data []byte) error {
	if len(s.markdownIn(&schema.Library{}, skillsDir)) >= schema.MaxSkills {
		return writeFailure(path, errManySkills)
	}
	return s.addFile(path, data)
}

func (s *Store) replaceSkillFile(path string, data []byte) error {
	if err := replaceFile(s.abs(path), data); err != nil {
		return writeFailure(path, err)
	}
	syncDir(filepath.Dir(s.abs(path)))
	return nil
}
