package emit

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A namer hands out identifiers that differ within one scope.
type namer struct {
	taken map[string]bool
	next  map[string]int
}

func newNamer(reserved ...string) *namer {
	n := &namer{taken: map[string]bool{}, next: map[string]int{}}
	for _, name := range reserved {
		n.taken[name] = true
	}
	return n
}

// fresh returns base, with a number if it is taken or is a word of Go.
func (n *namer) fresh(base string) string {
	name := base
	if last, _ := utf8.DecodeLastRuneInString(base); unicode.IsDigit(last) {
		base += "_"
	}
	for n.taken[name] || token.IsKeyword(name) || types.Universe.Lookup(name) != nil {
		n.next[base]++
		name = base + strconv.Itoa(n.next[base]+1)
	}
	n.taken[name] = true
	return name
}

// joined splits a name at everything but letters and digits, and capitalises each part after the first.
func joined(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i := 1; i < len(parts); i++ {
		parts[i] = withFirst(unicode.ToUpper, parts[i])
	}
	return strings.Join(parts, "")
}

func withFirst(change func(rune) rune, word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(change(first)) + word[size:]
}

// private is the unexported Go name for a hint such as "log_radon".
func private(hint string) string {
	name := joined(hint)
	if runes := []rune(name); len(runes) > 2*maxHint {
		name = string(runes[:2*maxHint])
	}
	if !token.IsIdentifier(name) && !token.IsKeyword(name) {
		name = "x" + name
	}
	// An initialism is lowered whole: HMMEvaluator becomes hmmEvaluator.
	runes := []rune(name)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]) && (i == 0 || i+1 == len(runes) || !unicode.IsLower(runes[i+1])); i++ {
		runes[i] = unicode.ToLower(runes[i])
	}
	return string(runes)
}

// exportedNames gives each of the model's names its field. On a clash, a name
// that is already spelled like the field keeps it, and the others gain underscores.
func exportedNames(names []string, reserved ...string) map[string]string {
	fields, taken := map[string]string{}, slices.Clone(reserved)
	natural := func(name string) string {
		field := withFirst(unicode.ToUpper, cmp.Or(joined(name), "x"))
		if !token.IsExported(field) {
			return "X" + field
		}
		return field
	}
	for _, spelled := range []bool{true, false} {
		for _, name := range names {
			if field := natural(name); (field == name) == spelled {
				for slices.Contains(taken, field) {
					field += "_"
				}
				fields[name], taken = field, append(taken, field)
			}
		}
	}
	return fields
}
