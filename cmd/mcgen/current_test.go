package main

import "testing"

func TestCurrentForgivesOnlyRounding(t *testing.T) {
	// exp(1.5) is 4.481689070338065 on amd64, and 4.4816890703380645 on arm64.
	const fresh = "// x ~ Normal(0.12345678901234, 1)\nlp := x - 4.481689070338065*0.5\n"
	for previous, want := range map[string]bool{
		fresh: true,
		"// x ~ Normal(0.12345678901234, 1)\r\nlp := x - 4.481689070338065*0.5\r\n":             true,
		"// x ~ Normal(0.12345678901234, 1)\nlp := x - 4.4816890703380645*0.5\n":                true,
		"// x ~ Normal(0.12345678901234, 1)\nlp := x - 4.481689070339065*0.5\n":                 false,
		"// x ~ Normal(0.12345678901234, 1)\nlp := x + 4.481689070338065*0.5\n":                 false,
		"// x ~ Normal(0.12345678901234, 1)\nlp := x - 4.481689070338065*0.5000000000000001\n":  false,
		"// x ~ Normal(0.123456789012341, 1)\nlp := x - 4.481689070338065*0.5\n":                false,
		"// x ~ Normal(0.12345678901234, 1)\nlp := x - \x00*0.5\n":                              false,
		"// x ~ Normal(0.12345678901234, 1)\nlp := x - 4.481689070338065*0.5\n// and an edit\n": false,
		"": false,
	} {
		if got := current([]byte(previous), []byte(fresh)); got != want {
			t.Errorf("current(%q) = %v", previous, got)
		}
	}
}
