package redact

import (
	"slices"
	"strings"
)

// nameClass is how strongly a name indicates that its value is a secret.
type nameClass int

const (
	publicName    nameClass = iota
	ambiguousName           // such as key or cache_key: only a random-looking value is a secret
	secretName
)

// Word lists, for isListed.
const (
	keyQualifiers = " api access secret private signing encryption license master auth client app account admin deploy "
	// metadataWords end the name of a property of a secret, as in TOKEN_FILE.
	metadataWords = " file path dir directory url uri endpoint host port name user username id type count limit length size " +
		"ttl timeout expiry expires lifetime command cmd helper store backend provider header prefix mode enabled required "
	// booleanPrefixes start the name of a switch, as in --no-password.
	booleanPrefixes = " no with without ask prompt show use skip has is require "
	statusWords     = " true false yes no on off null nil none undefined unset empty ok pass passed fail failed skipped " +
		"required optional missing invalid expired enabled disabled string str number boolean include omit same-origin " +
		"read write redacted [redacted] "
)

// IsSecretName reports whether a variable or configuration key with this name may hold a secret.
func IsSecretName(name string) bool { return classifyName(name) != publicName }

func classifyName(name string) nameClass {
	words := splitName(name)
	if len(words) == 0 || len(words) == 2 && isListed(booleanPrefixes, words[0]) || strings.HasPrefix(name, "GIT_CONFIG_KEY_") {
		return publicName
	}
	if strings.HasSuffix(strings.TrimRight(name, "0123456789"), "-") { // an id, such as VAL-TOKEN-001
		return publicName
	}
	last := words[len(words)-1]
	isVariable := !containsClass(name, isLower) && !strings.Contains(name, "-")
	isQualified := len(words) > 1
	switch {
	case isSecretWord(last), last == "authorization", last == "cookie", last == "sshpass":
		return secretName
	case last == "key" && isQualified && (isVariable || isListed(keyQualifiers, words[len(words)-2])):
		return secretName
	case isQualified && isListed(" pass pwd pat ", last), isVariable && isQualified && last == "auth", name == "_auth":
		return secretName
	case isListed(" key pass pat auth sig signature ", last), name == "pwd", name == "Pwd":
		return ambiguousName
	case isListed(metadataWords, last):
		return publicName
	case isVariable && slices.ContainsFunc(words, isSecretWord), strings.Contains(strings.Join(words, "_"), "secret_key"):
		return secretName
	case isVariable && slices.Contains(words, "key"):
		return ambiguousName
	}
	return publicName
}

func isSecretWord(word string) bool {
	for _, suffix := range [...]string{"secret", "token", "password", "passwd", "passphrase", "credential", "credentials", "apikey"} {
		if strings.HasSuffix(word, suffix) {
			return true
		}
	}
	return false
}

// splitName returns the lower-case words of a snake_case, kebab-case, dotted or camelCase name.
func splitName(name string) []string {
	var words []string
	for start := 0; start < len(name); {
		end := skipWhile(name, skipWhile(name, start, isUpper), isLower)
		if end > start {
			words = append(words, strings.ToLower(name[start:end]))
		}
		start = max(end, start+1)
	}
	return words
}

// isOrdinaryValue reports whether value is no secret even under a secret name.
func isOrdinaryValue(value string) bool {
	return !containsClass(value, isAlphanumeric) || isListed(statusWords, strings.ToLower(value)) ||
		isPlaceholder(value) || isQuantity(value) || isPath(value)
}

// isPlaceholder reports whether value is a variable reference, a template, or already masked.
func isPlaceholder(value string) bool {
	for _, prefix := range [...]string{Mask, "${", "$(", "{{", "`"} {
		if strings.HasPrefix(value, prefix) {
			return true
		}
	}
	if name, isReference := strings.CutPrefix(value, "$"); isReference {
		return isIdentifier(byteAt(name, 0)) && (!isDigit(name[0]) || len(name) == 1)
	}
	return strings.HasPrefix(value, "<") && strings.HasSuffix(value, ">") || len(value) == 2 && value[0] == '%'
}

// isQuantity reports whether value is a small number, such as 12, 3/4, 0.52s or 80%.
func isQuantity(value string) bool {
	const maxDigits = 5
	end := skipWhile(value, 0, func(c byte) bool { return isDigit(c) || c == '.' || c == ',' || c == '/' })
	digitCount := skipWhile(value, 0, isDigit)
	return digitCount > 0 && digitCount <= maxDigits && (end == len(value) || isListed(" ms s m h k % ", value[end:]))
}

// isPath requires a word as the first directory of an absolute path, because base64 may also start with a slash.
func isPath(value string) bool {
	if strings.HasPrefix(value, "./") || strings.HasPrefix(value, "../") || strings.HasPrefix(value, "~/") {
		return true
	}
	return byteAt(value, 0) == '/' && isLetter(byteAt(value, 1)) && byteAt(value, skipWhile(value, 2, isLower)) == '/'
}

// looksRandom reports whether value has at least minLength bytes, with both letters and digits.
func looksRandom(value string, minLength int) bool {
	return len(value) >= minLength && containsClass(value, isLetter) && containsClass(value, isDigit)
}
