// Package schema describes desired state: ide.yml and the files in .tasks.
//
// Every constraint and default is written once, in the embedded CUE files. The
// parsers here turn bytes into checked Go values and diagnostics, and do no
// I/O; package store reads and writes the files.
package schema
