package e2e

import (
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"tmux-ide/cmd/tmux-ide/internal/sandbox"
	"tmux-ide/schema/state"
)

// apiProject is the path of the sandbox's own project.
const apiProject = "/api/project/project"

// apiClient holds every answer against the server's OpenAPI document.
type apiClient struct {
	*sandbox.API
	u        user
	compiler *jsonschema.Compiler
	routes   map[string]apiOperation // by method and path
	finder   *http.ServeMux
	used     map[string]bool // with success
}

type apiOperation struct {
	RequestBody *struct{}
	Responses   map[string]struct{ Content map[string]struct{} }
}

func (u user) apiClient() *apiClient {
	u.T.Helper()
	c := &apiClient{u.Serve(), u, jsonschema.NewCompiler(), map[string]apiOperation{}, http.NewServeMux(), map[string]bool{}}
	text := c.Try("GET /api/openapi.json", "").Body
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	u.must(err)
	u.must(c.compiler.AddResource("openapi.json", document))
	var listed struct {
		Paths map[string]map[string]apiOperation
	}
	u.must(json.Unmarshal([]byte(text), &listed))
	for path, methods := range listed.Paths {
		for method, operation := range methods {
			route := strings.ToUpper(method) + " " + path
			c.routes[route] = operation
			c.finder.Handle(route, http.NotFoundHandler())
		}
	}
	return c
}

// all lists the document's routes, for the sandbox's project and one id.
func (c *apiClient) all(id string) (routes []string) {
	for _, route := range slices.Sorted(maps.Keys(c.routes)) {
		routes = append(routes, strings.NewReplacer("{session}", "project", "{id}", id).Replace(route))
	}
	return routes
}

// expect sends a request, in whose route P stands for apiProject. The answer must have this
// status and these parts, and be as documented.
func (c *apiClient) expect(status int, route, body string, parts ...string) string {
	c.T.Helper()
	request := c.Request(strings.Replace(route, " P", " "+apiProject, 1), body)
	answer := c.Do(request)
	if answer.Status != status || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(answer.Body, part) }) {
		c.T.Errorf("%s %.200s: want %d with %q, got %d %.1500s", route, body, status, parts, answer.Status, answer.Body)
	}
	_, pattern := c.finder.Handler(request)
	key := "default"
	if answer.Status < 300 {
		key, c.used[pattern] = strconv.Itoa(answer.Status), true
	}
	kind, _, _ := strings.Cut(answer.Header.Get("Content-Type"), ";")
	if _, documented := c.routes[pattern].Responses[key].Content[kind]; !documented {
		c.T.Errorf("%s: the document has no %d answer of type %s", route, answer.Status, kind)
	} else if kind == "application/json" {
		method, path, _ := strings.Cut(pattern, " ")
		path = strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace(path)
		schema, err := c.compiler.Compile("openapi.json#/paths/" + path + "/" + strings.ToLower(method) + "/responses/" + key + "/content/application~1json/schema")
		c.u.must(err)
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(answer.Body))
		c.u.must(err)
		if err := schema.Validate(value); err != nil {
			c.T.Errorf("%s is not as documented: %.1500v", route, err)
		}
	}
	return answer.Body
}

func (u user) projectState() string {
	return filepath.Join(u.Base, "state/tmux-ide/projects", state.Digest(u.Dir))
}

// takePort listens on one until the test ends, or release is called.
func (u user) takePort() (port int, release func()) {
	u.T.Helper()
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	u.must(err)
	release = func() { _ = listener.Close() }
	u.T.Cleanup(release)
	return listener.Addr().(*net.TCPAddr).Port, release
}

// barePath leaves the user only the programs that these tests need, so that no agent of the
// machine's can be found. It returns the folder that has them.
func (u user) barePath() string {
	u.T.Helper()
	bin := u.home("bin")
	u.must(os.MkdirAll(bin, 0o700))
	for _, name := range []string{"tmux", "git", "sh", "cat", "env", "sleep", "yes", "stty", "mv"} {
		path, err := exec.LookPath(name)
		u.must(err)
		u.must(os.Symlink(path, filepath.Join(bin, name)))
	}
	u.Setenv("PATH", filepath.Dir(sandbox.Program())+":"+bin)
	return bin
}
