// What the files in .tasks share.

import "time"

#Version: int & <=1 @wrong("a newer tmux-ide wrote this file") @remedy("upgrade tmux-ide to read it")

// Ids end up in command lines and file names. A number is read as its digits.
#ID: string & =~"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$" @read(trimmed) @want("up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit")

#Title: string & =~"\\S" @want("text that is not blank")
#Time:  time.Time        @read(time) @want("a time such as \"2026-01-31T09:30:00.000Z\"")
