// The front matter of a file in .tmux-ide/skills.

#Skill: {
	name?:        #SkillName // or else the file's name
	specialties?: string     @read(joined) @alias(specialty, specialities) @want("a list of words, or words with commas between them")
	role:         *"teammate" | string @read(trimmed) @want("one word, such as teammate")
	description:  *"" | string         @read(trimmed)
	...
} @want("keys such as name and description")

// A new skill's name is also its file's.
#SkillName: string & =~"^[A-Za-z0-9_][A-Za-z0-9 ._-]*$" @read(trimmed) @want("letters, digits, spaces, dots, dashes and underscores, with no dot or dash first")
