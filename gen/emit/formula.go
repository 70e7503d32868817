package emit

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/mcgen-dev/mcgen/gen/lower"
	"github.com/mcgen-dev/mcgen/ir"
)

// sums gives, for each kernel that adds up products, the arguments of each product. The destination is argument 0.
var sums = map[string][][]int{
	"Linear1":   {{1}, {2, 3}},
	"Linear2":   {{1}, {2, 3}, {4, 5}},
	"Linear3":   {{1}, {2, 3}, {4, 5}, {6, 7}},
	"Linear4":   {{1}, {2, 3}, {4, 5}, {6, 7}, {8, 9}},
	"AddScaled": {{1}, {2, 3}},
	"MulAdd":    {{1}, {2, 3, 4}},
}

// formula says what a kernel call computes, where its name and the order of its arguments do not. It may be empty.
func (s scope) formula(step *lower.Step, args []jen.Code) string {
	switch step.Name {
	case "MatVec":
		return fmt.Sprintf("adds %s times %s", plain(args[1]), plain(args[3]))
	case "MatTVec":
		return fmt.Sprintf("adds the transpose of %s times %s", plain(args[1]), plain(args[3]))
	case "SumSoftplus", "DotSoftplus":
		return "its first argument receives the logistic of its last"
	}
	total := literal(0)
	for _, factors := range sums[step.Name] {
		product := literal(1)
		for _, i := range factors {
			factor := atom(args[i])
			if step.Args[i].Kind == lower.Scalar {
				factor = s.number(step.Args[i].Node)
			}
			product = signedProduct(product, factor)
		}
		if total.is(0) {
			total = product
		} else {
			total = arithmetic(total, ir.Add, product)
		}
	}
	if total.is(0) {
		return ""
	}
	return "= " + plain(total.code)
}

func signedProduct(x, y expr) expr {
	switch {
	case x.is(1):
		return y
	case x.is(-1):
		return expr{code: jen.Op("-").Add(y.code), level: levelOf(ir.Neg), opposite: &y}
	}
	return arithmetic(x, ir.Mul, y)
}

var blockSyntax = strings.NewReplacer("[lo:hi]", "", "[:hi-lo]", "", "[lo:]", "")

// plain is code without the slicing that picks the current block.
func plain(code jen.Code) string { return blockSyntax.Replace(jen.Add(code).GoString()) }
