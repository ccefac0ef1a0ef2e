package redact

import "strings"

// Stream redacts consecutive lines of terminal output, one at a time. A line may start or end in the middle of a secret.
type Stream struct {
	Redactor *Redactor

	inPrivateKey bool
}

// Line redacts the next line, which has no line terminator.
func (s *Stream) Line(line string) string {
	spans := append(findSecrets(line), s.Redactor.findKnown(line)...)
	spans = append(spans, s.Redactor.findFragments(line)...)
	if s.inPrivateKey {
		spans = append(spans, s.findKeyData(line)...)
	}
	if header := findKeyMarker(line, 0, keyHeader); header.end > 0 {
		s.inPrivateKey = findKeyMarker(line, header.end, keyFooter).end == 0
	}
	return applyMask(line, spans)
}

// findKeyData returns the base64 in a line that follows the header of a private key, and detects the end of the key.
func (s *Stream) findKeyData(line string) []span {
	var spans []span
	for start := 0; start < len(line); start++ {
		end := skipWhile(line, start, isBase64)
		if end-start >= minRandomLength || end > start && line[start:end] == strings.TrimSpace(line) {
			spans = append(spans, span{start: start, end: end})
		}
		start = end
	}
	isPreamble := strings.TrimSpace(line) == "" || strings.Contains(line, "Proc-Type:") || strings.Contains(line, "Version:")
	s.inPrivateKey = (len(spans) > 0 || isPreamble) && !strings.Contains(line, keyFooter)
	return spans
}

// findFragments returns the parts of known values that the start or the end of line has cut off.
func (r *Redactor) findFragments(line string) []span {
	const minLength = 8
	const frame = " \t│┃|"
	content := strings.Trim(line, frame)
	if r == nil || len(content) < minLength {
		return nil
	}
	start := len(line) - len(strings.TrimLeft(line, frame))
	end := start + len(content)
	var spans []span
	for _, value := range r.values {
		if len(value) <= minLength {
			continue
		}
		if len(content) >= minRandomLength && strings.Contains(value, content) && !isOrigin(content) {
			return []span{{start: start, end: end}}
		}
		head := strings.LastIndex(content, value[:minLength])
		if head >= 0 && strings.HasPrefix(value, content[head:]) && !isOrigin(content[head:]) {
			spans = append(spans, span{start: start + head, end: end})
		}
		tail := strings.Index(content, value[len(value)-minLength:])
		if tail >= 0 && strings.HasSuffix(value, content[:tail+minLength]) {
			spans = append(spans, span{start: start, end: start + tail + minLength})
		}
	}
	return spans
}

// isOrigin reports whether text is a URL without a path, which a secret URL has in common with public ones.
func isOrigin(text string) bool {
	_, rest, isURL := strings.Cut(text, "://")
	return isURL && !strings.ContainsAny(strings.TrimSuffix(rest, "/"), "/@")
}
