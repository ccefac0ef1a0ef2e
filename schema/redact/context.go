package redact

import "context"

// Source returns a project's Redactor. Building one may need I/O, so callers invoke it only when they have text.
type Source func() *Redactor

// Get calls s. A nil Source gives the nil Redactor.
func (s Source) Get() *Redactor {
	if s == nil {
		return nil
	}
	return s()
}

type contextKey struct{}

// NewContext returns a context that carries source to the commands that are run under it.
func NewContext(ctx context.Context, source Source) context.Context {
	return context.WithValue(ctx, contextKey{}, source)
}

// FromContext returns the Source in ctx, or nil.
func FromContext(ctx context.Context) Source {
	source, _ := ctx.Value(contextKey{}).(Source)
	return source
}
