package redact

import "log/slog"

// ReplaceAttr is for [slog.HandlerOptions]. It redacts messages, strings and errors.
func (s Source) ReplaceAttr(_ []string, attr slog.Attr) slog.Attr {
	_, isError := attr.Value.Any().(error)
	if isError || attr.Value.Kind() == slog.KindString {
		return slog.String(attr.Key, s.Get().Text(attr.Value.String()))
	}
	return attr
}
