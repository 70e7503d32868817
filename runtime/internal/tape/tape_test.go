package tape

import (
	"bytes"
	"math"
	"reflect"
	"testing"
)

type record struct {
	count int
	flag  bool
	x     float64
	pair  []float64
	names []string
}

func (r *record) sync(t *Tape) {
	t.Index(&r.count, 301)
	t.Bools(&r.flag)
	t.Floats(&r.x)
	t.Slice(&r.pair, 2)
	List(t, &r.names, func(name *string) { t.Strings(name) })
}

var (
	example   = record{300, true, 1, []float64{-2, math.Inf(1)}, []string{"", "ab"}}
	recording = []byte("\xac\x02\x01" + "\x00\x00\x00\x00\x00\x00\xf0\x3f" + "\x00\x00\x00\x00\x00\x00\x00\xc0" + "\x00\x00\x00\x00\x00\x00\xf0\x7f" + "\x02\x00\x02ab")
)

func TestLayout(t *testing.T) {
	recorder, player := new(Tape), Play(recording)
	var played record
	example.sync(recorder)
	played.sync(player)
	if !bytes.Equal(recorder.Recorded(), recording) || player.End() != nil || !reflect.DeepEqual(played, example) {
		t.Errorf("recorded %q, and played %v, %v", recorder.Recorded(), played, player.End())
	}
}

func TestDamageIsNoticed(t *testing.T) {
	damaged := [][]byte{
		append(bytes.Clone(recording), 0),
		bytes.Replace(recording, []byte("\xac\x02"), []byte("\xad\x02"), 1),
		bytes.Replace(recording, []byte("\x02\x00\x02ab"), []byte("\xff\xff\xff\xff\xff\xff\xff\x01"), 1),
	}
	for length := range recording {
		damaged = append(damaged, recording[:length])
	}
	for _, data := range damaged {
		player := Play(data)
		if new(record).sync(player); player.End() == nil {
			t.Errorf("%q was played", data)
		}
	}
}
