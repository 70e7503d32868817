package sites_test

import (
	"reflect"
	"testing"
)

func TestRestoredChainGoesOnBitForBit(t *testing.T) {
	for _, model := range examples() {
		unbroken := newChain(model, 1)
		for stretch := range 40 {
			resumed := newChain(model, 2)
			if err := resumed.Restore(unbroken.Save()); err != nil {
				t.Fatal(err)
			}
			*resumed.source = *unbroken.source
			for _, c := range []*chain{unbroken, resumed} {
				c.Tuning, c.Checking = stretch < 20, stretch < 10
				c.run(t, 10)
			}
			if got, want := resumed.Save(), unbroken.Save(); !reflect.DeepEqual(got, want) || resumed.LogDensity() != unbroken.LogDensity() {
				t.Fatalf("%s, stretch %d: restored, the chain reaches\n%v, and unbroken\n%v", model.Name(), stretch, got, want)
			}
		}
	}
}

func TestRestoreRefusesAnotherModel(t *testing.T) {
	models := examples()
	if newChain(models[0], 1).Restore(newChain(models[1], 1).Save()) == nil {
		t.Error("the state of another model was restored")
	}
}
