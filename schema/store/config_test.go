package store

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"tmux-ide/schema"
)

func TestFindAndReadThroughSymlinks(t *testing.T) {
	p := newProject(t)
	target := p.write("conf/deep/real.yml", "rows: []")
	must(t, os.Symlink(target, p.abs("ide.yaml")))
	link := t.TempDir() + "/link"
	must(t, os.Symlink(p.abs("conf/deep"), link))

	root, err := Find(link)
	must(t, err)
	equal(t, "root", root, p.root)
	config, err := p.ReadConfig()
	must(t, err)
	equal(t, "name", config.Name, "ide.yaml")
	equal(t, "path", config.Path, target)
	equal(t, "data", string(config.Data), "rows: []")
}

func TestReadConfigRefusals(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(p project) error
		want    schema.Code
	}{
		"missing":  {func(project) error { return nil }, schema.CodeConfigNotFound},
		"dangling": {func(p project) error { return os.Symlink("gone", p.abs("ide.yml")) }, schema.CodeConfigNotFound},
		"both":     {func(p project) error { return os.Link(p.write("ide.yml", ""), p.abs("ide.yaml")) }, schema.CodeInvalidConfig},
		"FIFO":     {func(p project) error { return unix.Mkfifo(p.abs("ide.yml"), 0o666) }, schema.CodeReadError},
		"huge":     {func(p project) error { return os.Truncate(p.write("ide.yml", ""), maxFileSize+1) }, schema.CodeReadError},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			must(t, c.prepare(p))
			_, err := p.ReadConfig()
			equal(t, "code", codeOf(err), c.want)
		})
	}
}
