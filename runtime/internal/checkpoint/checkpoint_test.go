package checkpoint

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"reflect"
	"strings"
	"testing"
)

var example = &Checkpoint{Run: "run", Chain: 2, Draws: 300, CRC32: 1<<32 - 1, Engine: Engine{"v1.2.3", "go1.26", "arm64", "portable"}, State: []byte("state")}

func stored(c *Checkpoint) []byte { return append(c.Head(), c.State...) }

func TestEveryFlippedBitAndTruncationIsNoticed(t *testing.T) {
	whole := stored(example)
	if got, err := Parse(whole); err != nil || !reflect.DeepEqual(got, example) {
		t.Fatalf("got %+v, %v", got, err)
	}
	for bit := range 8 * len(whole) {
		flipped := bytes.Clone(whole)
		flipped[bit/8] ^= 1 << (bit % 8)
		for _, spoilt := range [][]byte{flipped, whole[:bit/8]} {
			if _, err := Parse(spoilt); err == nil {
				t.Errorf("%q was accepted", spoilt)
			}
		}
	}
	whole[len(magic)]++
	if _, err := Parse(whole); err == nil || !strings.Contains(err.Error(), "needs a newer mcgen") {
		t.Errorf("a later format gave %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(stored(example))
	f.Fuzz(func(t *testing.T, data []byte) {
		if sum := len(magic) + 1; len(data) >= sum+4 { // so that the fuzzer gets past the checksum
			data = bytes.Clone(data)
			binary.LittleEndian.PutUint32(data[sum:], crc32.ChecksumIEEE(data[sum+4:]))
		}
		c, err := Parse(data)
		if err != nil {
			return
		}
		if again, err := Parse(stored(c)); err != nil || !reflect.DeepEqual(again, c) {
			t.Errorf("%+v came back as %+v, %v", c, again, err)
		}
	})
}
