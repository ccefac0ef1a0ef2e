package redact

import (
	"iter"
	"strings"
)

const whitespace = " \t\r\n"

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool       { return isLower(c) || isUpper(c) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool        { return c == ' ' || c == '\t' }
func isIdentifier(c byte) bool   { return isAlphanumeric(c) || c == '_' }
func isName(c byte) bool         { return isIdentifier(c) || c == '-' || c == '.' }
func isBase64(c byte) bool       { return isAlphanumeric(c) || c == '+' || c == '/' || c == '=' }

// skipWhile returns the index of the first byte from offset on that is not in class, or len(text).
func skipWhile(text string, offset int, class func(byte) bool) int {
	for offset < len(text) && class(text[offset]) {
		offset++
	}
	return offset
}

// skipUntil returns the index of the first byte from offset on that is in delimiters, or len(text).
func skipUntil(text string, offset int, delimiters string) int {
	if index := strings.IndexAny(text[offset:], delimiters); index >= 0 {
		return offset + index
	}
	return len(text)
}

func consistsOf(text string, class func(byte) bool) bool {
	return skipWhile(text, 0, class) == len(text)
}

func containsClass(text string, class func(byte) bool) bool {
	return !consistsOf(text, func(c byte) bool { return !class(c) })
}

// byteAt returns text[index], or a newline if index is out of range.
func byteAt(text string, index int) byte {
	if index < 0 || index >= len(text) {
		return '\n'
	}
	return text[index]
}

// findAll yields the index of each non-overlapping occurrence of substring, which must not be empty.
func findAll(text, substring string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for offset := 0; ; offset += len(substring) {
			index := strings.Index(text[offset:], substring)
			offset += index
			if index < 0 || !yield(offset) {
				return
			}
		}
	}
}

// linePrefix returns the part of the line before offset. Its length is limited so that scanning stays linear.
func linePrefix(text string, offset int) string {
	const limit = 512
	prefix := text[max(offset-limit, 0):offset]
	return prefix[strings.LastIndexByte(prefix, '\n')+1:]
}

// isListed reports whether word is in list, which is separated and enclosed by spaces.
func isListed(list, word string) bool {
	if word == "" {
		return false
	}
	for offset := 0; ; offset++ {
		index := strings.Index(list[offset:], word)
		if index < 0 {
			return false
		}
		offset += index
		if byteAt(list, offset-1) == ' ' && byteAt(list, offset+len(word)) == ' ' {
			return true
		}
	}
}
