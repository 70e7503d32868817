package main

import (
	"bytes"
	"go/scanner"
	"go/token"
	"math"
	"strconv"
)

// current reports whether an earlier output, in Go or JSON, is as good as the fresh one.
// Git may have changed its line endings. And it may come from another type of processor,
// where a folded constant such as log Γ(50) rounds differently. Comments and strings,
// which repeat the model's own numbers, must match exactly.
func current(previous, fresh []byte) bool {
	previous = bytes.ReplaceAll(previous, []byte("\r\n"), []byte("\n"))
	if bytes.Equal(previous, fresh) {
		return true
	}
	oldText, oldNumbers := withoutLongNumbers(previous)
	newText, newNumbers := withoutLongNumbers(fresh)
	if !bytes.Equal(oldText, newText) || len(oldNumbers) != len(newNumbers) {
		return false
	}
	for i, x := range newNumbers {
		if math.Abs(x-oldNumbers[i]) > 1e-13*x {
			return false
		}
	}
	return true
}

// withoutLongNumbers cuts out the real literals that are too long to have been typed.
func withoutLongNumbers(src []byte) (text []byte, numbers []float64) {
	const long = 13
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(src))
	s.Init(file, src, nil, 0)
	kept := 0
	for pos, kind, literal := s.Scan(); kind != token.EOF; pos, kind, literal = s.Scan() {
		if kind != token.FLOAT || len(literal) < long {
			continue
		}
		if x, err := strconv.ParseFloat(literal, 64); err == nil {
			start := file.Offset(pos)
			text, numbers = append(append(text, src[kept:start]...), 0), append(numbers, x)
			kept = start + len(literal)
		}
	}
	return append(text, src[kept:]...), numbers
}
