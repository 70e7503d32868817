// Package unruly has a fault at each further comment, for the check of the source to find.
package unruly

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"sync"
)

var (
	count int
	cache = map[string][]int{}
	table [4]struct{ x float64 }
	once  sync.Once
	total tally
)

type tally struct{ n int }

func (t *tally) add()     { t.n++ }
func (t *tally) get() int { return t.n }

func Misbehave() *int {
	count++                         // counts
	cache["a"][0] = count           // writes to a part
	delete(cache, "a")              // forgets
	table[count].x = 1              // writes to a field
	once.Do(func() {})              // remembers
	fmt.Println(table[1].x)         // prints
	println(len(cache))             // likewise
	fmt.Fprint(os.Stderr, "a word") // likewise
	log.Print()                     // likewise
	_ = rand.Float64()              // draws from the shared generator
	read := &table[total.get()]
	written := &table[0] // writes through a pointer
	written.x = read.x
	total.add()   // writes in a method
	return &count // lends
}
