package limit

var paths = map[string]loops{
	"avx2":   {4, multiplyAdd256, load256},
	"avx512": {8, multiplyAdd512, load512},
}

func multiplyAdd256(rounds int)
func multiplyAdd512(rounds int)
func load256(rounds int, from *float64)
func load512(rounds int, from *float64)
