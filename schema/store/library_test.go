package store

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tmux-ide/schema"
)

// newLibrary is a project whose user has no skills.
func newLibrary(tb testing.TB) project {
	tb.Setenv("HOME", tb.TempDir())
	return newProject(tb)
}

func TestLibraryReadsOnlyItsOwnDocs(t *testing.T) {
	p := newLibrary(t)
	equal(t, "a missing AGENTS.md", p.Library().Agents, schema.Doc{})
	p.write("AGENTS.md", "Use pnpm.\n")
	p.write(libraryDir+"/auth.md", "Tokens last an hour.\n")
	p.write(libraryDir+"/unasked.md", "Text")
	p.write(".tmux-ide/notes.md", "Private")

	l := p.Library("Auth", "missing", "../notes", "../../AGENTS", p.abs("AGENTS"), "", "\x00")
	equal(t, "AGENTS.md", l.Agents, schema.Doc{Path: "AGENTS.md", Text: "Use pnpm."})
	equal(t, "Auth", l.Docs["Auth"], schema.Doc{Path: libraryDir + "/auth.md", Text: "Tokens last an hour."})
	equal(t, "docs", len(l.Docs), 1)
	equal(t, "problems", len(l.Problems), 0)
}

func TestLibrarySaysWhyADocCannotBeRead(t *testing.T) {
	p := newLibrary(t)
	p.write(libraryDir+"/big.md", strings.Repeat("x", schema.MaxFileBytes+1))
	p.write(libraryDir+"/merged.md", "One\n<<<<<<< ours\n")
	must(t, os.Symlink("CLAUDE.md", p.abs("AGENTS.md")))

	l := p.Library("big", "merged")
	equal(t, "big", l.Docs["big"].Trouble, "it is larger than 1 MiB")
	equal(t, "merged", l.Docs["merged"].Trouble, "the file has git conflict markers (line 2)")
	equal(t, "AGENTS.md", l.Agents, schema.Doc{Path: "AGENTS.md", Trouble: "it is a link to a missing file"})
	equal(t, "warnings", len(l.Problems.Of(schema.Warning)), 3)
}

func TestLibraryParsesOnlyWhatChanged(t *testing.T) {
	p := newLibrary(t)
	p.write(skillsDir+"/a.md", "One")
	path := p.write(skillsDir+"/b.md", "Two")
	before := p.Library()

	p.write(skillsDir+"/b.md", "Six")
	after := p.Library()
	equal(t, "the unchanged skill", after.Skill("a"), before.Skill("a"))
	equal(t, "the changed skill", after.Skill("b").Body, "Six")

	must(t, os.Remove(path))
	equal(t, "the removed skill", p.Library().Skill("b"), nil)
}

func BenchmarkLibrary(b *testing.B) {
	p := newLibrary(b)
	text := strings.Repeat("A line of guidance, about as long as most are.\n", 100)
	p.write("AGENTS.md", text)
	for i := range 20 {
		p.write(fmt.Sprintf("%s/%d.md", skillsDir, i), "---\nspecialties: api\n---\n"+text)
		p.write(fmt.Sprintf("%s/%d.md", libraryDir, i), text)
	}
	p.Library()
	for b.Loop() {
		equal(b, "skills", len(p.Library("1", "2", "3").Skills), 20)
	}
}

func TestFullLibraryFileIsSetAside(t *testing.T) {
	p := newLibrary(t)
	full := strings.Repeat("x", schema.MaxFileBytes-1)
	p.write(libraryDir+"/learnings.md", full)
	p.do(Op{Kind: OpDone, ID: p.create("T").ID, Fields: Fields{Summary: new("Found")}})
	names := p.Names(libraryDir)
	equal(t, "files", len(names), 2)
	equal(t, "the old text is whole", p.read(libraryDir+"/"+names[0]) == full, true)
	equal(t, "the new text", p.Library("learnings").Docs["learnings"].Text, "# Learnings\n\n## Task 001: T\n\nFound")
}
