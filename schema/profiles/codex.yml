# Codex. Its input is a line that starts with ›, between two rules.
protocol: codex
input: '─\n›[^─]*‸[^─]*\n─'
empty: '─\n› ‸\s*\n─'
pasted: '› \[Pasted Content \d+\s+chars\]\s*‸\s*\n─'
# Without this, tools run in a login shell, which may reset PATH, and under a
# daemon that has the variables of whichever pane started it.
args: [-c, allow_login_shell=false]
resume: [resume, "{id}"]
clear: /clear
rules:
  - {state: blocked, title: 'Action Required', says: "its title asks for action"}
  - {state: working, title: '^[⠀-⣿] ', says: "its title has a spinner"}
  - {state: working, screen: '(?m)^• [^\n]*esc to\s+interrupt\)[^›]*›[^─]*‸|‸[^─]*\n─+\n(?s:.*)esc to interrupt', says: "it offers to interrupt"}
  - {state: starting, title: '^$', screen: '‸\s*\n─+\n +\? for shortcuts\s*\z', says: "it has drawn its input, but not yet its model"}
  - state: limited
    screen: '(?m)^■ (?:You.ve\s+hit\s+your\s+usage\s+limit|exceeded\s+retry\s+limit,\s+last\s+status:\s+429)(?:[^›•]*?again\s+at\s+[^›•]*?(?P<until>\d{1,2}:\d\d\s+[AP]M))?[^›•]*─\n›[^─]*‸[^─]*\n─'
    says: its last turn ended at a usage limit
  - {state: blocked, screen: '(?i)enter\s+(?:to\s+)?(?:confirm|select|continue|submit)[^─]*\z', says: "it shows a dialog"}
