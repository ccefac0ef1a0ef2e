# Gemini CLI. Its input is a line that starts with >, and its title has its state.
input: '(?m)^[ │]{1,3}> [^\n]*(?:\n {3}[^\n]*){0,20}?‸'
empty: '(?m)^[ │]{1,3}> ‸ +Type\s+your\s+message'
pasted: '(?m)^[ │]{1,3}> \[Pasted\s+Text:[^\]]*\]\s*‸[ │]*$'
clear: /clear
# It takes an Enter within 40 ms of a paste for a newline.
defer_enter: true
rules:
  - {state: blocked, title: 'Action Required', says: "its title asks for action"}
  - {state: working, title: '^[✦⏲]', says: "its title says that it is working"}
  - {state: working, screen: '(?m)^ *[⠀-⣿] [^>]*\(esc\s+to\s+cancel[^>]*> [^\n]*‸', says: "it shows a spinner"}
  - {state: blocked, screen: '│ ● \d\. [^╰]*╰─+╯[\s‸]*\z', says: "it shows a dialog"}
