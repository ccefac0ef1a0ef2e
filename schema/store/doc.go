// Package store is the only code that reads or writes a project's files.
//
// Every front end changes tasks by handing an [Op] to [Store.Apply], which
// locks, checks and writes one file. It needs no daemon and nothing writable
// but the project. A [Reader] turns the files into a [schema.Board] and keeps
// it current from file events.
//
// Git can put an older copy of a task in place, so a ledger in the state folder
// remembers how far each task has come and which ids are taken. It is written
// after the task's file and read before it: a file that is behind the ledger
// has been rewound, and was not merely caught in mid-operation.
package store
