package schedule

import (
	"fmt"
	"strconv"
	"strings"
	"text/scanner"
	"unicode"
)

// Parse reads a schedule such as "10*birth_death, mix(3: split, 1: sites(k)), nuts".
//
//	a, b             Sequence; brackets group one
//	5*a              Repeat
//	mix(3: a, 1: b)  Mixture
//	name             Moves(name)
//	moves, moves(a)  Moves
//	sites, sites(k)  Sites
//	nuts, hmc, default
//
// A name that is one of these words, or has unusual characters, goes in double quotes.
func Parse(text string) (Schedule, error) {
	p := &parser{}
	p.Init(strings.NewReader(text))
	p.Mode = scanner.ScanIdents | scanner.ScanFloats | scanner.ScanStrings
	p.IsIdentRune = func(r rune, i int) bool {
		return r == '_' || unicode.IsLetter(r) || i > 0 && (r == '.' || unicode.IsDigit(r))
	}
	p.Error = func(*scanner.Scanner, string) { p.fail("a name, a number or punctuation") }
	p.token = p.Scan()
	s := p.sequence()
	if p.token != scanner.EOF {
		p.fail("a comma")
	}
	s.text = text
	return s, p.err
}

// Set is Parse, for a command's flag.
func (s *Schedule) Set(text string) (err error) {
	*s, err = Parse(text)
	return err
}

// String returns the text that s was parsed from, if it was.
func (s Schedule) String() string { return s.text }

// Type names the kind of value in a command's help.
func (*Schedule) Type() string { return "schedule" }

type parser struct {
	scanner.Scanner
	token rune
	depth int
	err   error
}

// fail keeps the first mistake, and ends the input.
func (p *parser) fail(wanted string) {
	if p.err == nil {
		found := "the end"
		if p.TokenText() != "" {
			found = strconv.Quote(p.TokenText())
		}
		p.err = fmt.Errorf("at character %d of the schedule: expected %s, but found %s", max(1, p.Column), wanted, found)
	}
	p.token = scanner.EOF
}

func (p *parser) take(token rune) bool {
	if p.token != token || p.err != nil {
		return false
	}
	p.token = p.Scan()
	return true
}

func (p *parser) expect(token rune) {
	if !p.take(token) {
		p.fail(strconv.QuoteRune(token))
	}
}

// list reads one or more items with commas between them.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.take(',') {
		items = append(items, item())
	}
	return items
}

func (p *parser) sequence() Schedule {
	parts := list(p, p.step)
	if len(parts) == 1 {
		return parts[0]
	}
	return Sequence(parts...)
}

func (p *parser) step() Schedule {
	const deepest = 100
	defer func() { p.depth-- }()
	if p.depth++; p.depth > deepest {
		p.fail(fmt.Sprintf("at most %d levels", deepest))
	}
	switch word := p.TokenText(); {
	case p.token == scanner.Int:
		times, err := strconv.Atoi(word)
		if err != nil || times < 1 {
			p.fail("a count of at least 1")
		}
		p.take(scanner.Int)
		p.expect('*')
		return Repeat(times, p.step())
	case p.take('('):
		defer p.expect(')')
		return p.sequence()
	case p.take(scanner.Ident):
		return p.word(word)
	}
	return Moves(p.name())
}

func (p *parser) word(word string) Schedule {
	switch word {
	case "default":
		return Default()
	case "nuts":
		return NUTS()
	case "hmc":
		return HMC()
	case "moves":
		return Moves(p.names()...)
	case "sites":
		return Sites(p.names()...)
	case "mix":
		p.expect('(')
		defer p.expect(')')
		return Mixture(list(p, p.weighted)...)
	}
	return Moves(word)
}

func (p *parser) names() []string {
	if !p.take('(') {
		return nil
	}
	defer p.expect(')')
	return list(p, p.name)
}

func (p *parser) name() string {
	name := p.TokenText()
	if unquoted, err := strconv.Unquote(name); err == nil && p.take(scanner.String) {
		return unquoted
	}
	if !p.take(scanner.Ident) {
		p.fail("a name")
	}
	return name
}

func (p *parser) weighted() Weighted {
	weight, err := strconv.ParseFloat(p.TokenText(), 64)
	if err != nil || !(weight > 0) || !p.take(scanner.Int) && !p.take(scanner.Float) {
		p.fail("a positive weight")
	}
	p.expect(':')
	return Weighted{weight, p.step()}
}
