// Package agentrig lets tests run the real Claude Code and Codex with no account
// and no network.
//
// [NewModel] serves both vendors' APIs on loopback and answers from a script,
// [Seed] prepares an empty home folder so that both programs start without a
// dialog and talk to that model, and [Bin] finds the pinned programs.
package agentrig
