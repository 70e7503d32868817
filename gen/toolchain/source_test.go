package toolchain

import (
	"testing"
	"testing/fstest"
)

func TestOnlyTheSamplersCodeIsInACheckoutsDigest(t *testing.T) {
	counts := map[string]bool{
		"gen/a.go": true, "ir/b.go": true, "runtime/nuts/c.go": true, "runtime/vec/d.s": true,
		"runtime/nuts/c_test.go": false, "gen/testdata/e.go": false, "runtime/report/page.html": false, "examples/f.go": false,
	}
	digestAfter := func(edited string) string {
		checkout := fstest.MapFS{}
		for name := range counts {
			checkout[name] = &fstest.MapFile{Data: []byte("old")}
		}
		checkout[edited] = &fstest.MapFile{Data: []byte("new")}
		digest, err := codeDigest(checkout)
		if err != nil {
			t.Fatal(err)
		}
		return digest
	}
	for name, want := range counts {
		if changed := digestAfter(name) != digestAfter("README.md"); changed != want {
			t.Errorf("an edit of %s changes the digest: %v", name, changed)
		}
	}
}

func BenchmarkCheckoutDigest(b *testing.B) {
	for b.Loop() {
		if digest, err := CheckoutDigest(); digest == "" {
			b.Fatal(err)
		}
	}
}
