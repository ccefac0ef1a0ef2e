// Package examples holds working projects, which the program also carries.
package examples

import "embed"

// Files has one folder for each project. All but demo are the templates of init.
//
//go:embed all:*/*
var Files embed.FS
