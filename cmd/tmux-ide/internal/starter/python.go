package starter

import (
	"regexp"
	"slices"
	"strings"
)

func (f folder) detectPython() {
	manifests := []string{"pyproject.toml", "requirements.txt", "requirements-dev.txt", "Pipfile", "setup.py", "setup.cfg"}
	file := f.first(append(manifests, "manage.py")...)
	if file == "" {
		return
	}
	declared := ""
	for _, name := range manifests {
		declared += f.text(name) + "\n"
	}
	// In all these formats, a requirement starts a line or a string.
	needs := func(name string) bool {
		return regexp.MustCompile(`(?im)^(?:[^#\n]*["']|[ \t]*)` + name + `[ \t]*(?:[-\[=<>~!;@#"']|$)`).MatchString(declared)
	}
	manager, python := f.pythonManager(declared)
	if f.dir == "" {
		f.python = python
	}
	frameworks := slices.DeleteFunc([]string{"django", "fastapi", "flask"}, func(name string) bool {
		return !needs(name) && (name != "django" || !strings.Contains(f.text("manage.py"), "django"))
	})
	f.found(file, "python", manager, frameworks...)

	django := slices.Contains(frameworks, "django") && f.has("manage.py")
	if django {
		f.suggest(server, python+" manage.py runserver", "")
	} else if app := f.pythonApp("FastAPI", slices.Contains(frameworks, "fastapi")); app != "" {
		f.suggest(server, python+" -m uvicorn "+app+" --reload", "")
	} else if app := f.pythonApp("Flask", slices.Contains(frameworks, "flask")); app != "" {
		f.suggest(server, python+" -m flask --app "+app+" run --reload", "")
	}
	switch {
	case needs("pytest") || strings.Contains(declared, "[tool.pytest") || f.has("pytest.ini", "conftest.py", "tests/conftest.py"):
		f.suggest(tests, python+" -m pytest", "")
	case django:
		f.suggest(tests, python+" manage.py test", "")
	case f.has("tests/__init__.py"):
		f.suggest(tests, python+" -m unittest", "")
	}
}

// pythonManager also gives the command for the interpreter that has the project's packages.
func (f folder) pythonManager(declared string) (manager, python string) {
	switch {
	case f.has("uv.lock"):
		manager = "uv"
	case f.has("poetry.lock") || strings.Contains(declared, "[tool.poetry"):
		manager = "poetry"
	case f.has("pdm.lock") || strings.Contains(declared, "[tool.pdm"):
		manager = "pdm"
	case f.has("Pipfile"):
		manager = "pipenv"
	case strings.Contains(declared, "[tool.uv"):
		manager = "uv"
	default:
		if own := f.first(".venv/bin/python", "venv/bin/python"); own != "" {
			return "pip", own
		}
		return "pip", "python3"
	}
	return manager, manager + " run python"
}

// pythonApp finds where an application of this class is made, as module:variable.
func (f folder) pythonApp(class string, needed bool) string {
	if !needed {
		return ""
	}
	made := regexp.MustCompile(`(?m)^(\w+)[ \t]*(?::[^=\n]*)?=[ \t]*(?:\w+\.)?` + class + `\(`)
	for _, module := range []string{"main", "app", "api", "server", "app/main", "app/__init__", "src/main"} {
		if m := made.FindStringSubmatch(f.text(module + ".py")); m != nil {
			return strings.ReplaceAll(strings.TrimSuffix(module, "/__init__"), "/", ".") + ":" + m[1]
		}
	}
	return ""
}
