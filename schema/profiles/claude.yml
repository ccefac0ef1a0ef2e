# Claude Code. Its input is a line that starts with ❯, between two rules.
protocol: claude
input: '─\n❯\x{a0}[^─]*‸[^─]*\n─'
empty: '─\n❯\x{a0}‸\s*\n─'
pasted: '❯\x{a0}\[Pasted text #\d+[^\]]*\]\s*‸\s*\n─'
resume: [--resume, "{id}"]
clear: /clear
rules:
  - {state: working, screen: '‸[^─]*\n─+\n(?s:.*)esc to int', says: "its footer offers to interrupt"}
  - {state: working, screen: '(?m)^[·✢✳✶✻✽*] [^\n]*…[^\n]*\n(?:(?: [^\n]*)?\n){0,6}─[^\n]*\n❯\x{a0}', says: "it shows a spinner"}
  - state: limited
    screen: '(?m)^(?:∷|  ⎿)[ \x{a0}]+(?:API\s+Error:\s+Request\s+rejected\s+\(429\)|You.ve\s+hit\s+your\s+(?:\w+\s+)?limit|[^\n]*limit\s+reached)(?:[^❯●]*?resets?\s+(?:at\s+)?(?P<until>\d{1,2}(?::\d\d)?\s*[ap]m))?[^❯●]*❯\x{a0}'
    says: its last turn ended at a usage limit
  - {state: blocked, screen: '(?i)esc\s+to\s+(?:cancel|exit)[^─]*\z', says: "it shows a dialog"}
  - {state: blocked, screen: '(?m)^ +‸❯ ', says: "it shows a menu"}
