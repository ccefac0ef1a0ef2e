package redact

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

const (
	// minValueLength is the length below which a value would match ordinary text.
	minValueLength = 6
	// commonValues are default passwords and settings that are also ordinary words.
	commonValues = " password passwd secret changeme example default development production staging testing postgres " +
		"postgresql mariadb mongodb rabbitmq minioadmin localhost docker keychain placeholder "
)

// WithEnvironment returns a Redactor that also knows the secrets in env, whose entries have the form NAME=VALUE. Those
// are the values of variables with secret names or in credentialNames, and the secrets within any value, such as the
// password of a URL.
func (r *Redactor) WithEnvironment(env []string, credentialNames ...string) *Redactor {
	var values []string
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		class := classifyName(strings.ToUpper(name))
		switch {
		case class == secretName, class == ambiguousName && looksRandom(value, minValueLength), slices.Contains(credentialNames, name):
			values = append(values, value)
		case strings.Contains(name, "WEBHOOK") && strings.Contains(value, "://"):
			values = append(values, value)
		}
		values = append(values, FindValues(value)...)
	}
	return r.WithValues(values...)
}

// FindValues returns the secrets that a name or a format identifies in text, for [Redactor.WithValues].
func FindValues(text string) []string {
	var values []string
	for _, secret := range findSecrets(text) {
		values = append(values, text[secret.start:secret.end])
	}
	return values
}

// WithValues returns a Redactor that also knows values, and their URL and base64 encodings. It ignores those that are
// short or common.
func (r *Redactor) WithValues(values ...string) *Redactor {
	var known []string
	if r != nil {
		known = slices.Clone(r.values)
	}
	for _, value := range values {
		value = strings.TrimSpace(value)
		if !isDistinctive(value) {
			continue
		}
		known = append(known, value, url.QueryEscape(value), base64.RawStdEncoding.EncodeToString([]byte(value)))
		decoded, err := url.PathUnescape(value)
		if err == nil && isDistinctive(decoded) {
			known = append(known, decoded)
		}
		// A terminal or a log prefixes and terminates each line of a multi-line value in its own way.
		for line := range strings.Lines(value) {
			line = strings.TrimSpace(line)
			if looksRandom(line, minRandomLength) || len(line) >= minRandomLength && consistsOf(line, isBase64) {
				known = append(known, line)
			}
		}
	}
	slices.Sort(known)
	return &Redactor{values: slices.Compact(known)}
}

func isDistinctive(value string) bool {
	isReference := isPlaceholder(value) && !containsClass(value, isLower)
	return len(value) >= minValueLength && containsClass(value, isAlphanumeric) && !isReference && !isQuantity(value) &&
		!isPath(value) && !isListed(statusWords, strings.ToLower(value)) && !isListed(commonValues, strings.ToLower(value))
}

// findKnown returns each occurrence of a known value. A short word or number does not match inside a longer one.
func (r *Redactor) findKnown(text string) []span {
	if r == nil {
		return nil
	}
	var spans []span
	for _, value := range r.values {
		for start := range findAll(text, value) {
			end := start + len(value)
			isEmbedded := isAlphanumeric(byteAt(text, start-1)) || isAlphanumeric(byteAt(text, end))
			if isEmbedded && len(value) < minRandomLength && (consistsOf(value, isLetter) || consistsOf(value, isDigit)) {
				continue
			}
			spans = append(spans, span{start: start, end: end})
		}
	}
	return spans
}
