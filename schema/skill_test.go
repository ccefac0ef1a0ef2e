package schema

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestBuiltInSkillsMeetTheSchema(t *testing.T) {
	var names []string
	for _, skill := range new(Library).AllSkills() {
		names = append(names, skill.Name)
		data := builtInSkillFile(skill.Name)
		checked, ds := ParseSkill("", data)
		equal(t, len(ds), 0)
		checked.NamedAt = Diagnostic{}
		equal(t, checked, skill)
		if lines := strings.Count(string(data), "\n"); lines < 40 || lines > 80 {
			t.Errorf("%s has %d lines", skill.Name, lines)
		}
	}
	equal(t, names, []string{"backend", "frontend", "general-worker", "researcher", "reviewer"})
}

func TestSkillsAsPeopleSaveThem(t *testing.T) {
	const tidy = "---\nname: API\nspecialties: [HTTP, db]\n---\n\nOne.\n\n---\nTwo.\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tidy)
	equal(t, err, nil)
	for name, text := range map[string]string{
		"tidy":             tidy,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(tidy, "\n", "\r\n"),
		"UTF-16":           utf16,
		"padded":           "\n" + strings.Replace(tidy, "---\n", "--- \t\n", 2),
		"no final newline": strings.TrimSpace(tidy),
		"commas":           strings.Replace(tidy, "specialties: [HTTP, db]", "Specialty: HTTP , db,", 1),
		"no name":          strings.Replace(tidy, "name: API", "license: MIT", 1),
	} {
		t.Run(name, func(t *testing.T) {
			skill, ds := ParseSkill("API.md", []byte(text))
			says(t, ds)
			skill.NamedAt = Diagnostic{}
			equal(t, skill, &Skill{Name: "API", Specialties: []string{"http", "db"}, Role: "teammate", Body: "One.\n\n---\nTwo.", File: "API.md"})
		})
	}
}

func TestSkillProblems(t *testing.T) {
	for text, want := range map[string][]string{
		"\n---\nname: a/b\nrole: [x]\n---\nText":  {`3:7 error: name cannot be "a/b"`, "4:7 error: role cannot be a list"},
		"---\ndescription: Use: often\n---\nText": {"2:17 error: this colon is unexpected"},
		"---\njust words\n---\nText":              {"2:1 error: the front matter cannot be"},
		"---\n---\nText":                          nil,
		"":                                        {"0:0 warning: the skill has no guidance"},
		"caf\xe9":                                 {"1:4 error: the file is not UTF-8"},
		strings.Repeat("Text\n", 200) + "\n":      nil,
		strings.Repeat("Text\n", 201):             {"201:1 warning: the skill has 201 lines"},
	} {
		skill, ds := ParseSkill("a.md", []byte(text))
		says(t, ds, want...)
		equal(t, skill == nil, ds.Err() != nil)
	}
}

func TestStubDocsAreEmpty(t *testing.T) {
	for text, stub := range map[string]bool{
		"# Learnings\r\n\r\n<!-- Added by\nagents. -->\n##\n": true,
		"# Learnings\n<!-- a --> Use pnpm. <!-- b -->":        false,
		"#42 is the cause":             false,
		"<!-- never closed\nUse pnpm.": false,
		"```\napi -> db\n```":          false,
	} {
		want := &Doc{Path: "a.md", Text: text}
		if stub {
			want.Text = ""
		}
		doc, _ := ParseDoc("a.md", []byte(text))
		equal(t, doc, want)
	}
}
