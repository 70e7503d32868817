// Package dist holds the distributions of single numbers for plain-Go programs,
// such as those of runtime/imh. They are generated from the definitions in
// package mc, which gives their parameterisations. Discrete values are whole float64s.
package dist

//go:generate go run ../../gen/internal/distgen
