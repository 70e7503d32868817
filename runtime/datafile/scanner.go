package datafile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

// maxNesting bounds the recursion into an unused value, as encoding/json does.
const maxNesting = 10000

// A scanner splits Stan's dialect of JSON into tokens. encoding/json cannot:
// it refuses the bare NaN and Infinity that Stan reads and Python writes.
type scanner struct {
	src []byte
	pos int
}

type tokenKind uint8

const (
	numberToken tokenKind = iota
	stringToken
	boolToken
	nullToken
	nonFiniteToken // bare NaN, Inf or Infinity
	arrayToken     // only the opening bracket
	objectToken    // only the opening brace
)

// A token is the start of a value, and all of it unless it is an array or object.
type token struct {
	kind  tokenKind
	start int
	text  []byte
}

// A syntaxError is a fault in the JSON itself, at an offset.
type syntaxError struct {
	offset int
	cause  string
}

func (e *syntaxError) Error() string { return e.cause }

// lineAndColumn counts both from 1, and columns in characters.
func (s *scanner) lineAndColumn(offset int) (line, column int) {
	before := s.src[:offset]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return bytes.Count(before, []byte{'\n'}) + 1, utf8.RuneCount(before[lineStart:]) + 1
}

func (s *scanner) expected(what string) error {
	if s.pos == len(s.src) {
		return &syntaxError{s.pos, "expected " + what + ", but the file ends here"}
	}
	found, _ := utf8.DecodeRune(s.src[s.pos:])
	return &syntaxError{s.pos, fmt.Sprintf("expected %s, found %q", what, found)}
}

func (s *scanner) skipSpace() {
	for s.pos < len(s.src) {
		if c := s.src[s.pos]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return
		}
		s.pos++
	}
}

// accept consumes c if it is the very next byte.
func (s *scanner) accept(c byte) bool {
	if s.pos < len(s.src) && s.src[s.pos] == c {
		s.pos++
		return true
	}
	return false
}

// acceptDigits consumes a run of digits, and reports whether there was one.
func (s *scanner) acceptDigits() bool {
	start := s.pos
	for s.pos < len(s.src) && s.src[s.pos]-'0' <= 9 {
		s.pos++
	}
	return s.pos > start
}

// more reports whether the open array or object has an i-th member, consuming
// the comma before that member or else the closing bracket.
func (s *scanner) more(i int, closing byte) (bool, error) {
	s.skipSpace()
	switch {
	case s.accept(closing):
		return false, nil
	case i == 0:
		return true, nil
	case !s.accept(','):
		return false, s.expected(fmt.Sprintf("',' or %q", closing))
	}
	comma := s.pos - 1
	if s.skipSpace(); s.accept(closing) {
		return false, &syntaxError{comma, fmt.Sprintf("JSON allows no comma before %q; remove it", closing)}
	}
	return true, nil
}

func (s *scanner) next() (token, error) {
	s.skipSpace()
	start := s.pos
	var kind tokenKind
	var err error
	switch {
	case s.accept('['):
		kind = arrayToken
	case s.accept('{'):
		kind = objectToken
	case s.accept('"'):
		kind, err = stringToken, s.restOfString()
	default:
		kind, err = s.numberOrWord()
	}
	return token{kind, start, s.src[start:s.pos]}, err
}

func (s *scanner) restOfString() error {
	start, escaped := s.pos-1, false
	for ; s.pos < len(s.src) && s.src[s.pos] >= ' '; s.pos++ {
		switch s.src[s.pos] {
		case '\\':
			escaped = true
			s.pos = min(s.pos+1, len(s.src)-1)
		case '"':
			s.pos++
			if escaped && !json.Valid(s.src[start:s.pos]) {
				return &syntaxError{start, `this string has an invalid escape; write a backslash as \\`}
			}
			return nil
		}
	}
	return s.expected("the closing quote of a string")
}

func (s *scanner) numberOrWord() (tokenKind, error) {
	start := s.pos
	s.accept('-')
	if !s.accept('0') && !s.acceptDigits() {
		return s.word(start)
	}
	if s.accept('.') && !s.acceptDigits() {
		return 0, s.expected("a digit after the decimal point")
	}
	if s.accept('e') || s.accept('E') {
		if !s.accept('+') {
			s.accept('-')
		}
		if !s.acceptDigits() {
			return 0, s.expected("a digit in the exponent")
		}
	}
	return numberToken, nil
}

func (s *scanner) word(start int) (tokenKind, error) {
	for s.pos < len(s.src) && (s.src[s.pos]|0x20)-'a' < 26 {
		s.pos++
	}
	switch word := s.src[start:s.pos]; string(word) {
	case "true", "false":
		return boolToken, nil
	case "null":
		return nullToken, nil
	case "NaN", "Inf", "-Inf", "Infinity", "-Infinity":
		return nonFiniteToken, nil
	case "", "-":
		return 0, s.expected("a value")
	default:
		return 0, &syntaxError{start, fmt.Sprintf("expected a value, found the unquoted word %.20s", word)}
	}
}

// key consumes an object's key and the colon after it.
func (s *scanner) key() (token, error) {
	s.skipSpace()
	start := s.pos
	if !s.accept('"') {
		return token{}, s.expected("a key in double quotes")
	}
	if err := s.restOfString(); err != nil {
		return token{}, err
	}
	key := token{stringToken, start, s.src[start:s.pos]}
	if s.skipSpace(); !s.accept(':') {
		return token{}, s.expected("':' after the key")
	}
	return key, nil
}

// skipValue consumes a value of any shape.
func (s *scanner) skipValue(depth int) error {
	t, err := s.next()
	if err != nil || t.kind != arrayToken && t.kind != objectToken {
		return err
	}
	if depth == maxNesting {
		return &syntaxError{t.start, fmt.Sprintf("values are nested more than %d deep", maxNesting)}
	}
	closing := byte(']')
	if t.kind == objectToken {
		closing = '}'
	}
	for i := 0; ; i++ {
		if more, err := s.more(i, closing); !more {
			return err
		}
		if t.kind == objectToken {
			if _, err := s.key(); err != nil {
				return err
			}
		}
		if err := s.skipValue(depth + 1); err != nil {
			return err
		}
	}
}

// unquoted is the content of a string token.
func (t token) unquoted() string {
	var content string
	if bytes.IndexByte(t.text, '\\') < 0 || json.Unmarshal(t.text, &content) != nil {
		return string(t.text[1 : len(t.text)-1])
	}
	return content
}

// String describes the token in a message.
func (t token) String() string {
	const longest = 40
	switch {
	case t.kind == arrayToken:
		return "an array"
	case t.kind == objectToken:
		return "an object"
	case utf8.RuneCount(t.text) > longest:
		return fmt.Sprintf("%.*s…", longest, t.text)
	}
	return string(t.text)
}
