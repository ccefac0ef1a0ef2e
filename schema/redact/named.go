package redact

import (
	"encoding/base64"
	"iter"
	"strings"
)

const (
	// valueDelimiters end an unquoted value.
	valueDelimiters = whitespace + "\"'`"
	// minRandomLength is the length from which a value under an ambiguous name is a secret.
	minRandomLength = 16
	// proseWords follow a flag in a sentence or a usage message.
	proseWords = " flag option argument parameter value is was must cannot requires to or and for if in with "
)

// scanNames yields the start and end of each run of name characters.
func scanNames(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start < len(text); start++ {
			end := skipWhile(text, start, isName)
			if end > start && !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// HasSecretName reports whether text assigns to a name that may hold a secret, whatever the value is.
func HasSecretName(text string) bool {
	for start, end := range scanNames(text) {
		separator, _ := readSeparator(text, end)
		if separator != "" && IsSecretName(text[start:end]) {
			return true
		}
	}
	return false
}

// findNamed returns the values of secret assignments, keys, headers and flags.
func findNamed(text string) []span {
	var spans []span
	for start, end := range scanNames(text) {
		if len(spans) > 0 && end < spans[len(spans)-1].end {
			continue
		}
		name := text[start:end]
		separator, offset := readSeparator(text, end)
		var secret span
		switch {
		case strings.HasPrefix(name, "-u") && byteAt(text, end) == ':':
			secret = findUserPassword(text, start)
		case separator != "":
			secret = findAssignedValue(text, span{start: start, end: end, name: name}, separator, offset)
		case name[0] == '-':
			secret = findFlagValue(text, name, end)
		case strings.EqualFold(name, "bearer"), name == "Basic":
			secret = findSchemeCredential(text, name, end)
		}
		if secret.end > secret.start {
			secret.name = name
			spans = append(spans, secret)
		}
	}
	return spans
}

// readSeparator reads what follows a name that ends at offset. It returns "=" for a shell-style assignment, ":" for any
// other key-value syntax, or "", and the offset of the value.
func readSeparator(text string, offset int) (string, int) {
	if byteAt(text, offset) == '=' && byteAt(text, offset+1) != '=' && byteAt(text, offset+1) != '>' {
		return "=", offset + 1
	}
	offset = skipWhile(text, offset, func(c byte) bool { return c == '"' || c == '\'' || c == '\\' || c == ']' })
	offset = skipWhile(text, offset, isBlank)
	end := skipWhile(text, offset, func(c byte) bool { return c == ':' || c == '=' || c == '>' })
	switch text[offset:end] {
	case ":", "=", "=>", ":=":
		return ":", skipWhile(text, end, isBlank)
	}
	return "", offset
}

// readValue returns the value at offset, without its quotes. An unterminated quote extends to the end of the line.
func readValue(text string, offset int, delimiters string) (value span, isQuoted bool) {
	for _, quote := range [...]string{`"`, `'`, `\"`} {
		if !strings.HasPrefix(text[offset:], quote) {
			continue
		}
		start := offset + len(quote)
		end := start
		for byteAt(text, end) != '\n' && !strings.HasPrefix(text[end:], quote) {
			if quote == `"` && text[end] == '\\' && byteAt(text, end+1) != '\n' {
				end++
			}
			end++
		}
		// The quote may close an enclosing string, as in print("Password:", x).
		if isBlank(byteAt(text, start)) || byteAt(text, end) == '\n' && strings.IndexByte(",+)", byteAt(text, start)) >= 0 {
			end = start
		}
		return span{start: start, end: end}, true
	}
	value = span{start: offset, end: skipUntil(text, offset, delimiters)}
	if !isPlaceholder(text[value.start:value.end]) {
		value.end = offset + len(strings.TrimRight(text[offset:value.end], `,;.:)]}\`))
	}
	return value, false
}

// findAssignedValue returns the secret that is assigned to key at offset, or the zero span.
func findAssignedValue(text string, key span, separator string, offset int) span {
	if key.name == "--user" || key.name == "--proxy-user" {
		return findUserPassword(text, offset)
	}
	class := classifyName(key.name)
	if class == publicName || byteAt(text, key.start-1) == '{' && byteAt(text, key.start-2) == '$' {
		return span{}
	}
	delimiters := valueDelimiters
	if previous := byteAt(text, key.start-1); previous == '?' || previous == '&' {
		delimiters += "&#"
	}
	secret, isQuoted := readValue(text, offset, delimiters)
	value := text[secret.start:secret.end]
	lowerName := strings.ToLower(key.name)
	switch {
	case isOrdinaryValue(value):
		return span{}
	case strings.HasSuffix(lowerName, "authorization") && isAuthScheme(text, secret.start):
		return findAuthorization(text, secret.start)
	case strings.HasSuffix(lowerName, "cookie") && separator == ":" && strings.Contains(value, "="):
		return span{start: secret.start, end: skipUntil(text, secret.start, "\r\n\"'`")}
	case class == ambiguousName && separator == "=" && isListed(" pass pwd ", strings.TrimLeft(lowerName, "-")):
		return secret
	case class == ambiguousName:
		if (separator == "=" || isQuoted) && looksRandom(value, minRandomLength) && !strings.ContainsAny(value, " .:") {
			return secret
		}
		return span{}
	case separator == "=", isQuoted && len(value) > 2, !isQuoted && isUnquotedSecret(text, key, secret):
		return secret
	}
	return span{}
}

// isUnquotedSecret distinguishes "password: hunter2" from prose and code, such as "invalid token: bad signature" and
// "token = lexer.Next()".
func isUnquotedSecret(text string, key, secret span) bool {
	value := text[secret.start:secret.end]
	isLocation := byteAt(text, key.start-1) == '/' || byteAt(text, key.start-1) == ':'
	isExpression := strings.ContainsAny(value, "([{<") || strings.Contains(value, ".") && !containsClass(value, isDigit)
	switch {
	case isLocation, isExpression:
		return false
	case containsClass(value, isDigit) && len(value) > 3, len(value) >= minRandomLength:
		return true
	}
	// A word is a secret only on a YAML or INI line, which has nothing else.
	next := byteAt(text, secret.end)
	isLast := next == '\n' || next == '\r' || strings.IndexByte(`"'}`, next) >= 0 || strings.HasPrefix(text[secret.end:], " #")
	prefix := strings.TrimRight(linePrefix(text, key.start), " \t->")
	return isLast && secret.start > key.end+1 && strings.IndexByte("\n\"'{", byteAt(prefix, len(prefix)-1)) >= 0
}

func isAuthScheme(text string, offset int) bool {
	end := skipWhile(text, offset, isName)
	return isListed(" bearer basic token digest negotiate ntlm apikey bot oauth ", strings.ToLower(text[offset:end]))
}

// findAuthorization returns the credential after the scheme that starts at offset.
func findAuthorization(text string, offset int) span {
	start := skipWhile(text, skipWhile(text, offset, isName), isBlank)
	secret, _ := readValue(text, start, valueDelimiters)
	if isOrdinaryValue(text[secret.start:secret.end]) {
		return span{}
	}
	return secret
}

// findSchemeCredential returns the credential after "Bearer" or "Basic" outside a header, where both are also words.
func findSchemeCredential(text, scheme string, offset int) span {
	const minLength = 8
	secret, _ := readValue(text, skipWhile(text, offset, isBlank), valueDelimiters)
	value := text[secret.start:secret.end]
	if secret.start == offset || len(value) < minLength || isOrdinaryValue(value) {
		return span{}
	}
	if scheme == "Basic" {
		decoded, err := base64.StdEncoding.DecodeString(value)
		isPrintable := consistsOf(string(decoded), func(c byte) bool { return ' ' <= c && c <= '~' })
		if err != nil || !isPrintable || !strings.Contains(string(decoded), ":") {
			return span{}
		}
		return secret
	}
	if !looksRandom(value, minLength) && len(value) < 3*minLength {
		return span{}
	}
	return secret
}

// findFlagValue returns the secret argument of the flag that ends at end, or the zero span.
func findFlagValue(text, flag string, end int) span {
	offset := skipWhile(text, end, isBlank)
	switch {
	case strings.HasPrefix(flag, "-p") && followsProgram(text, end, "mysql", "mariadb"):
		offset = end - len(flag) + len("-p")
	case offset == end, byteAt(text, offset) == '-':
		return span{}
	case flag == "-u", flag == "--user", flag == "--proxy-user":
		return findUserPassword(text, offset)
	case flag == "-a" && followsProgram(text, end, "redis-cli"):
	case flag == "-p" && followsProgram(text, end, " login "), flag == "-p" && strings.HasSuffix(text[:end], "sshpass -p"):
	case flag == "--pass", flag == "--requirepass", flag == "--oauth2-bearer":
	default:
		class := classifyName(flag)
		if class == publicName {
			return span{}
		}
		if class == ambiguousName {
			secret, _ := readValue(text, offset, valueDelimiters)
			value := text[secret.start:secret.end]
			if !looksRandom(value, minRandomLength) || strings.Contains(value, ".") {
				return span{}
			}
		}
	}
	secret, _ := readValue(text, offset, valueDelimiters)
	value := text[secret.start:secret.end]
	if isOrdinaryValue(value) || isListed(proseWords, value) {
		return span{}
	}
	return secret
}

// findUserPassword returns the password in the USER:PASSWORD at offset. For a container, that syntax is USER:GROUP.
func findUserPassword(text string, offset int) span {
	argument, _ := readValue(text, offset, valueDelimiters)
	user, password, _ := strings.Cut(text[argument.start:argument.end], ":")
	isContainer := followsProgram(text, offset, "docker", "podman", "nerdctl") && !followsProgram(text, offset, "curl")
	if isContainer || isOrdinaryValue(password) || strings.HasPrefix(password, "//") || isQuantity(user) {
		return span{}
	}
	return span{start: argument.end - len(password), end: argument.end}
}

// followsProgram reports whether the simple command that contains offset mentions one of programs before it.
func followsProgram(text string, offset int, programs ...string) bool {
	prefix := linePrefix(text, offset)
	prefix = prefix[strings.LastIndexAny(prefix, ";&|")+1:]
	for _, program := range programs {
		if strings.Contains(prefix, program) {
			return true
		}
	}
	return false
}
