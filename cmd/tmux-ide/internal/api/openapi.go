package api

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tmux-ide/schema"
	"tmux-ide/schema/progress"
)

const schemaPrefix = "#/components/schemas/"

func (s *Server) config() huma.Config {
	config := huma.DefaultConfig("tmux-ide", s.version)
	// The page of docs would come from a CDN, and the hooks would add $schema to every answer.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/api/openapi", "", "", nil
	config.Components.Schemas = huma.NewMapRegistry(schemaPrefix, schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	return config
}

// schemaName starts with the package, since several have a Task or an Agent.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if pkg := path.Base(t.PkgPath()); t.Name() != "" && pkg != "schema" {
		return strings.ToUpper(pkg[:1]) + pkg[1:] + name
	}
	return name
}

// describeTypes tells the OpenAPI document of the types that write their own JSON.
func describeTypes(registry huma.Registry) {
	type milestoneProgress struct {
		schema.Milestone
		TaskCount int `json:"taskCount"`
		TasksDone int `json:"tasksDone"`
	}
	for from, to := range map[reflect.Type]reflect.Type{
		reflect.TypeFor[schema.Task]():         reflect.TypeFor[schema.TaskJSON](),
		reflect.TypeFor[schema.Stamp]():        reflect.TypeFor[*time.Time](),
		reflect.TypeFor[schema.Optional]():     reflect.TypeFor[*string](),
		reflect.TypeFor[progress.Standing]():   reflect.TypeFor[progress.StandingJSON](),
		reflect.TypeFor[progress.Stage]():      reflect.TypeFor[milestoneProgress](),
		reflect.TypeFor[schema.ReviewPolicy](): reflect.TypeFor[review](),
		reflect.TypeFor[schema.Node]():         reflect.TypeFor[map[string]any](),
	} {
		registry.RegisterTypeAlias(from, to)
	}
}

// describeNulls allows null wherever a pointer to a struct or a map is written even when it is
// nil, which huma does only for plain values and lists.
func describeNulls(registry huma.Registry) {
	for name, described := range registry.Map() {
		t := registry.TypeFromRef(schemaPrefix + name)
		if t.Kind() != reflect.Struct {
			continue
		}
		for _, field := range reflect.VisibleFields(t) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			key = cmp.Or(key, field.Name)
			property, kind := described.Properties[key], field.Type.Kind()
			if property != nil && slices.Contains(described.Required, key) && (kind == reflect.Pointer && property.Ref != "" || kind == reflect.Map) {
				described.Properties[key] = &huma.Schema{AnyOf: []*huma.Schema{property, {Type: "null"}}}
			}
		}
	}
}
