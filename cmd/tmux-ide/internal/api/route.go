package api

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"tmux-ide/schema"
	"tmux-ide/schema/redact"
)

// These embed into a route's input. huma reads only exported types.
type (
	// InProject names the project of a route under /api/project/{session}.
	InProject struct {
		Session string `path:"session" doc:"The project's session name, or its id"`
	}
	// WithID names one of its records.
	WithID struct {
		InProject
		ID string `path:"id"`
	}
)

func (in InProject) session() string { return in.Session }

// posted is the input of a route with a body.
type posted[Body any] struct {
	InProject
	Body Body
}

// postedTo is that for one record.
type postedTo[Body any] struct {
	WithID
	Body Body
}

type answer[Body any] struct{ Body Body }

// OK starts the answer to a change.
type OK struct {
	OK bool `json:"ok"`
}

var ok = OK{true}

// route adds one that is about no project. pattern is a method and a path, after which
// "201" makes that its status.
func route[In, Out any](s *Server, pattern, summary string, handle func(context.Context, *In) (Out, error)) {
	words := strings.Fields(pattern)
	operation := huma.Operation{Method: words[0], Path: words[1], Summary: summary, MaxBodyBytes: maxBody, DefaultStatus: http.StatusOK}
	if operation.OperationID = huma.GenerateOperationID(words[0], strings.TrimPrefix(words[1], "/api"), new(answer[Out])); len(words) > 2 {
		operation.DefaultStatus = http.StatusCreated
	}
	huma.Register(s.api, operation, func(ctx context.Context, in *In) (*answer[Out], error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, problemOf(err)
		}
		return &answer[Out]{out}, nil
	})
}

// plainRoute adds a GET whose answer is of another type than JSON.
func (s *Server) plainRoute(path, summary, contentType string, handle http.HandlerFunc) {
	refusal := s.api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[problem](), true, "")
	operation := &huma.Operation{
		Method: http.MethodGet, Path: path, Summary: summary, OperationID: huma.GenerateOperationID("get", path, new(struct{})),
		Responses: map[string]*huma.Response{
			"200":     {Description: "OK", Content: map[string]*huma.MediaType{contentType: {}}},
			"default": {Description: "Error", Content: map[string]*huma.MediaType{"application/json": {Schema: refusal}}},
		},
	}
	for part := range strings.SplitSeq(path, "/") {
		if name := strings.Trim(part, "{}"); name != part {
			operation.Parameters = append(operation.Parameters, &huma.Param{Name: name, In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString}})
		}
	}
	s.mux.HandleFunc("GET "+path, handle)
	s.api.OpenAPI().AddOperation(operation)
}

const projectPath = "/api/project/{session}"

// projectRoute adds one whose path follows projectPath.
func projectRoute[In interface{ session() string }, Out any](s *Server, pattern, summary string, handle func(context.Context, *project, *In) (Out, error)) {
	method, rest, _ := strings.Cut(pattern, " ")
	route(s, method+" "+strings.TrimSuffix(projectPath+rest, "/"), summary, func(ctx context.Context, in *In) (out Out, err error) {
		p, err := s.projects.find(ctx, (*in).session())
		if err != nil {
			return out, err
		}
		return handle(ctx, p, in)
	})
}

// reading adds a GET that needs only the project's files.
func reading[Out any](s *Server, path, summary string, handle func(files) (Out, error)) {
	projectRoute(s, "GET "+path, summary, func(_ context.Context, p *project, _ *InProject) (Out, error) { return handle(p.read()) })
}

// problem is the body of every refusal.
type problem struct {
	schema.Failure
	status int
}

func (p *problem) GetStatus() int { return p.status }

func newProblem(status int, message string, causes ...error) huma.StatusError {
	for _, cause := range causes {
		if detail, is := errors.AsType[*huma.ErrorDetail](cause); is {
			message += "; " + detail.Location + ": " + detail.Message // less the value, which may be the whole body
		} else {
			message += "; " + cause.Error()
		}
	}
	if status == http.StatusUnprocessableEntity {
		status = http.StatusBadRequest
	}
	code := schema.Code(strings.ToUpper(strings.ReplaceAll(http.StatusText(status), " ", "_")))
	if status == http.StatusBadRequest {
		code = schema.CodeUsage
	}
	return &problem{schema.Failure{Message: message, Code: code}, status}
}

func init() { huma.NewError = newProblem }

func problemOf(err error) *problem {
	failure, status := *schema.AsFailure(err), http.StatusConflict
	failure.Message = redact.Message(failure.Message)
	switch code := failure.Code; code {
	case schema.CodeUsage, schema.CodeInvalidTask, schema.CodeInvalidConfig, schema.CodeInvalidRow, schema.CodeInvalidPane:
		status = http.StatusBadRequest
	case schema.CodeInternal, schema.CodeReadError, schema.CodeWriteError, schema.CodeTmux, schema.CodeGit, schema.CodeTimeout, schema.CodeBeforeFailed:
		status = http.StatusInternalServerError
	default:
		if strings.HasSuffix(string(code), string(schema.CodeNotFound)) || code == schema.CodeMissionNotSet {
			status = http.StatusNotFound
		}
	}
	return &problem{failure, status}
}
