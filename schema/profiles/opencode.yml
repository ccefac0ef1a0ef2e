# opencode. Its input is a box with ┃ down the left side and ╹ at the foot.
input: '(?m)^ *┃  [^\n]*‸[^\n]*\n(?: *┃[^\n]*\n)+ *╹'
empty: '(?m)(?:\A|^[^┃\n]*\n) *┃\n *┃  ‸(?:Ask anything[^\n]*(?:\n *┃  \S[^\n]*)?)?\n *┃\n(?: *┃  \S[^\n]*\n)+(?: *┃\n)? *╹'
clear: /new
rules:
  - {state: blocked, screen: '△ Permission required[^╹]*\z', says: "it asks for permission"}
  - {state: working, screen: '╹[^╹]*(?:[⬝■]{4}|\besc\b)[^╹]*\z', says: "its footer offers to interrupt"}
