package starter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"tmux-ide/schema"
	"tmux-ide/schema/store"
)

type files = map[string]string

// detectIn looks at a project of these files, with only these programs on PATH.
func detectIn(t *testing.T, project files, programs string) *Stack {
	t.Helper()
	root, bin := t.TempDir(), t.TempDir()
	write := func(path, text string) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range project {
		write(filepath.Join(root, name), text)
	}
	for program := range strings.FieldsSeq(programs) {
		write(filepath.Join(bin, program), "")
	}
	t.Setenv("PATH", bin)
	return Detect(store.Open(root))
}

func parseClean(t *testing.T, text string) *schema.Config {
	t.Helper()
	config, problems := schema.ParseConfig("ide.yml", []byte(text))
	if len(problems.Of(schema.Error))+len(problems.Of(schema.Warning)) > 0 {
		t.Fatalf("%v in:\n%s", problems, text)
	}
	return config
}

func TestLayouts(t *testing.T) {
	const vite = `{"scripts": {"dev": "vite", "test": "vitest"}}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Flask==3.0\r\npytest")
	for name, test := range map[string]struct {
		project files
		want    string // the second row's commands, with those that are only suggested in brackets
	}{
		"npm":                 {files{"package.json": vite}, "npm run dev; npm run test"},
		"bun":                 {files{"package.json": vite, "bun.lock": ""}, "bun run dev; bun run test"},
		"manager not on PATH": {files{"package.json": vite, "yarn.lock": ""}, "[yarn run dev]; [yarn run test]"},
		"BOM and odd values":  {files{"package.json": "\ufeff" + `{"dependencies": [], "scripts": {"x": 1, "dev": "vite"}}`}, "npm run dev"},
		"placeholder test":    {files{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, ""},
		"convex":              {files{"package.json": `{"scripts": {"dev": "vite"}, "dependencies": {"convex": "1"}}`}, "npm run dev; [npx convex dev]"},
		"monorepo": {files{
			"package.json": `{"scripts": {"dev": "turbo run dev"}}`, "pnpm-workspace.yaml": "",
			"apps/web/package.json": `{"scripts": {"dev": "next dev"}}`, "apps/docs/package.json": `{"scripts": {"dev": "astro dev"}}`,
			"apps/$(x)/package.json": vite,
		}, "apps/docs: pnpm run dev; apps/web: pnpm run dev"},
		"two stacks": {files{"frontend/package.json": vite, "backend/go.mod": "", "compose.yaml": ""},
			"frontend: npm run dev; frontend: npm run test; backend: go test ./..."},
		"go":   {files{"go.mod": "", "cmd/shop/main.go": ""}, "[go run ./cmd/shop]; go test ./..."},
		"rust": {files{"Cargo.toml": "", "src/main.rs": ""}, "[cargo run]; cargo test"},
		"django with poetry": {files{"pyproject.toml": "[tool.poetry.dependencies]\nDjango = \"^5\"", "manage.py": ""},
			"poetry run python manage.py runserver; poetry run python manage.py test"},
		"fastapi with uv": {files{"pyproject.toml": `dependencies = ["fastapi[standard]>=0.1", "pytest"]`, "uv.lock": "", "app/main.py": "api = FastAPI()"},
			"uv run python -m uvicorn app.main:api --reload; uv run python -m pytest"},
		"flask from PowerShell": {files{"requirements.txt": utf16, ".venv/bin/python": "", "app.py": "app = Flask(__name__)"},
			".venv/bin/python -m flask --app app:app run --reload; .venv/bin/python -m pytest"},
		"only in a comment": {files{"requirements.txt": "# pytest\n# \"flask\"", "app.py": "app = Flask(__name__)"}, ""},
		"make":              {files{"Makefile": "dev := 1\r\nbuild run: x\r\n\ttest: no\r\ncheck:\r\n"}, "[make run]; [make check]"},
		"make beside go":    {files{"Makefile": "test:\n", "go.mod": ""}, "go test ./..."},
		"compose":           {files{"docker-compose.yml": ""}, "docker compose logs --follow --tail 50"},
	} {
		t.Run(name, func(t *testing.T) {
			layout := detectIn(t, test.project, "claude npm pnpm bun go cargo uv poetry make docker").Layout()
			var got []string
			for i, pane := range parseClean(t, layout.YAML()).Windows[0].Rows[1].Panes {
				if job := layout.Rows[1].Panes[i].suggested; pane.Command != "" {
					got = append(got, strings.TrimPrefix(pane.Dir+": "+pane.Command, ": "))
				} else if job.Held != "" {
					got = append(got, "["+job.Command+"]")
				}
			}
			if diff := cmp.Diff(test.want, strings.Join(got, "; ")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOnlyKnownScriptsAreStarted(t *testing.T) {
	for body, started := range map[string]bool{
		"vite --port 3000": true,
		"cross-env NODE_ENV=development next dev 2>&1": true,
		"npm run types && PORT=1 npx vite >/dev/null":  true,
		"tsx watch src/products.ts":                    true,
		"rm -rf dist && vite":                          false,
		"vite; git reset --hard":                       false,
		"vite --port $(./claim)":                       false,
		"A=$(rm x) vite":                               false,
		"echo > .env":                                  false,
		"vitest -u":                                    false,
		"eslint --fix .":                               false,
		"vite-deploy":                                  false,
		"next build":                                   false,
		"NODE_ENV=production node server.js":           false,
		"node scripts/resetDatabase.js":                false,
		"node scripts/dbReset.js":                      false,
		`node -e "fs.rmSync('x')"`:                     false,
		"bun run db":                                   false,
		"bun x rimraf data":                            false,
		"npm run db && vite":                           false,
		"npm run hooked":                               false,
		"npm run dev":                                  false,
		"docker compose up":                            false,
		"vite '":                                       false,
	} {
		m := manifest{
			Scripts:      files{"dev": body, "types": "tsc", "db": "psql -f x.sql", "hooked": "vite", "posthooked": "rm x"},
			Dependencies: files{"express": "5"},
		}
		if reason := m.doubt("dev", 0); (reason == "") != started {
			t.Errorf("%s: started is not %t; the doubt is %q", body, started, reason)
		}
	}
	if tool := (manifest{Scripts: files{"start": "node index.js"}}); tool.doubt("start", 0) == "" {
		t.Error("a program that is no server is started")
	}
}
