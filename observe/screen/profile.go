package screen

import (
	"regexp"
	"sync"

	"tmux-ide/schema"
)

// Reading is what a profile makes of a screen.
type Reading struct {
	Rule *schema.Rule // the first that holds, or nil
	// Until is the time of day that the rule caught, as the agent wrote it.
	Until string
	// Input means that the cursor is in the agent's input. That is Empty, or holds
	// only something Pasted, or else a draft.
	Input, Empty, Pasted bool
}

// Read applies a profile to the screen and the pane's title.
func (s *Screen) Read(profile *schema.Profile, title string) Reading {
	shows := func(pattern string) bool { return pattern != "" && Pattern(pattern).MatchString(s.Text) }
	r := Reading{Empty: shows(profile.Empty)}
	r.Input = r.Empty || shows(profile.Input)
	r.Pasted = r.Input && !r.Empty && shows(profile.Pasted)
	for i, rule := range profile.Rules {
		if rule.Title != "" && !Pattern(rule.Title).MatchString(title) || rule.Screen != "" && !shows(rule.Screen) {
			continue
		}
		r.Rule = &profile.Rules[i]
		if group := Pattern(rule.Screen).SubexpIndex("until"); group > 0 {
			r.Until = Pattern(rule.Screen).FindStringSubmatch(s.Text)[group]
		}
		break
	}
	return r
}

var patterns sync.Map

// Pattern compiles, once, a pattern that the schema has checked.
func Pattern(source string) *regexp.Regexp {
	compiled, ok := patterns.Load(source)
	if !ok {
		re, err := regexp.Compile(source)
		if err != nil {
			re = regexp.MustCompile(`[^\s\S]`) // matches nothing
		}
		compiled, _ = patterns.LoadOrStore(source, re)
	}
	return compiled.(*regexp.Regexp)
}
