package redact

import "strings"

// findURLPasswords returns the password of each URL, or its user if that is a token.
func findURLPasswords(text string) []span {
	const maxLength = 1024
	var spans []span
	for index := range findAll(text, "://") {
		start := index + len("://")
		url := text[start:min(start+maxLength, len(text))]
		url = url[:skipUntil(url, 0, whitespace+"\"`<>")]
		pathStart := skipUntil(url, 0, "/?#")
		at := strings.LastIndexByte(url[:pathStart], '@')
		if at < 0 {
			// What follows a colon and is no port number is a password with an unescaped delimiter.
			_, port, hasColon := strings.Cut(url[:pathStart], ":")
			at = strings.IndexByte(url, '@')
			if at < 0 || !hasColon || port != "" && consistsOf(port, isDigit) || url[0] == '[' || url[at-1] == '/' {
				continue
			}
		}
		user, password, hasPassword := strings.Cut(url[:at], ":")
		switch {
		case strings.HasPrefix(url[at:], "@sha256:"), isPlaceholder(password):
		case password != "":
			spans = append(spans, span{start: start + at - len(password), end: start + at})
		case !hasPassword && looksRandom(user, 20) && !isPlaceholder(user):
			spans = append(spans, span{start: start, end: start + at})
		}
	}
	return spans
}

// tokenFormat describes tokens that consist of prefix and at least minLength alphanumerics or symbols.
type tokenFormat struct {
	prefix    string
	symbols   string
	minLength int
	// isURL means that prefix is the public part of a URL, and stays visible.
	isURL bool
}

var tokenFormats = [...]tokenFormat{
	{prefix: "ghp_", minLength: 30}, // GitHub
	{prefix: "gho_", minLength: 30},
	{prefix: "ghu_", minLength: 30},
	{prefix: "ghs_", minLength: 30},
	{prefix: "ghr_", minLength: 30},
	{prefix: "github_pat_", symbols: "_", minLength: 30},
	{prefix: "glpat-", symbols: "_-", minLength: 20}, // GitLab
	{prefix: "sk-", symbols: "_-", minLength: 24},    // Anthropic, OpenAI
	{prefix: "sk_live_", minLength: 16},              // Stripe
	{prefix: "sk_test_", minLength: 16},
	{prefix: "rk_live_", minLength: 16},
	{prefix: "whsec_", symbols: "+/=", minLength: 24},
	{prefix: "xox", symbols: "-", minLength: 24}, // Slack
	{prefix: "xapp-", symbols: "-", minLength: 24},
	{prefix: "AKIA", minLength: 16}, // AWS
	{prefix: "ASIA", minLength: 16},
	{prefix: "AIza", symbols: "_-", minLength: 35}, // Google
	{prefix: "ya29.", symbols: "_-.", minLength: 30},
	{prefix: "npm_", minLength: 36},
	{prefix: "pypi-", symbols: "_-", minLength: 50},
	{prefix: "hf_", minLength: 30},                  // Hugging Face
	{prefix: "hvs.", symbols: "_-", minLength: 24},  // Vault
	{prefix: "SG.", symbols: "_-.", minLength: 60},  // SendGrid
	{prefix: "AGE-SECRET-KEY-", minLength: 50},      // age
	{prefix: "eyJ", symbols: "_-.=", minLength: 30}, // JWT
	{prefix: "hooks.slack.com/services/", symbols: "/", minLength: 16, isURL: true},
	{prefix: "discord.com/api/webhooks/", symbols: "/_-", minLength: 16, isURL: true},
	{prefix: "api.telegram.org/bot", symbols: ":_-", minLength: 16, isURL: true},
}

// findTokens returns the tokens that have one of tokenFormats.
func findTokens(text string) []span {
	var spans []span
	for _, format := range &tokenFormats {
		end := 0
		for start := range findAll(text, format.prefix) {
			// The letter of an escape such as \n is no part of a word.
			if start < end || isAlphanumeric(byteAt(text, start-1)) && byteAt(text, start-2) != '\\' {
				continue
			}
			bodyStart := start + len(format.prefix)
			end = skipWhile(text, bodyStart, func(c byte) bool { return isAlphanumeric(c) || strings.IndexByte(format.symbols, c) >= 0 })
			body := strings.TrimRight(text[bodyStart:end], ".")
			if len(body) < format.minLength || !format.acceptsBody(body) {
				continue
			}
			if format.isURL {
				start = bodyStart
			}
			spans = append(spans, span{start: start, end: bodyStart + len(body)})
		}
	}
	return spans
}

// acceptsBody rejects hyphenated names, such as the branch sk-fix-login-redirect-for-2fa, and base64 that is no JWT.
func (f tokenFormat) acceptsBody(body string) bool {
	if f.prefix == "eyJ" {
		return strings.Count(body, ".") >= 2
	}
	for part := range strings.FieldsFuncSeq(body, func(r rune) bool { return strings.ContainsRune(f.symbols, r) }) {
		if len(part) >= 12 && (containsClass(part, isDigit) || containsClass(part, isUpper)) || len(part) >= 24 {
			return true
		}
	}
	return containsClass(body, isUpper) && containsClass(body, isDigit) && containsClass(body, isLower)
}

const (
	keyHeader = "-----BEGIN "
	keyFooter = "-----END "
)

// findKeyMarker returns the first PEM header or footer of a private key in text[offset:], or the zero span.
func findKeyMarker(text string, offset int, marker string) span {
	for index := range findAll(text[offset:], marker) {
		labelStart := offset + index + len(marker)
		labelEnd := skipWhile(text, labelStart, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
		if strings.Contains(text[labelStart:labelEnd], "PRIVATE KEY") {
			return span{start: offset + index, end: skipWhile(text, labelEnd, func(c byte) bool { return c == '-' })}
		}
	}
	return span{}
}

// findPrivateKeys returns each PEM private key. If its header or footer is missing, the adjacent lines of base64 count.
func findPrivateKeys(text string) []span {
	const maxKeySize = 16 << 10
	var spans []span
	for offset := 0; ; {
		header := findKeyMarker(text, offset, keyHeader)
		if header.end == 0 {
			break
		}
		offset = findKeyMarker(text[:min(header.end+maxKeySize, len(text))], header.end, keyFooter).end
		if offset == 0 {
			offset = skipKeyData(text, header.end)
		}
		if offset > header.end {
			spans = append(spans, span{start: header.start, end: offset})
		}
	}
	footer := findKeyMarker(text, 0, keyFooter)
	start := footer.start
	for start > 1 && text[start-1] == '\n' {
		line := linePrefix(text, start-1)
		if line == "" || !consistsOf(strings.TrimSpace(line), isBase64) {
			break
		}
		start -= len(line) + 1
	}
	if start < footer.start {
		spans = append(spans, span{start: start, end: footer.end})
	}
	return spans
}

// skipKeyData returns the end of the long runs of base64 that follow offset.
func skipKeyData(text string, offset int) int {
	for {
		start := skipWhile(text, offset, func(c byte) bool { return c <= ' ' || c == '\\' })
		end := skipWhile(text, start, isBase64)
		if end-start < minRandomLength {
			return offset
		}
		offset = end
	}
}
