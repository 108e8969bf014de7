package layout

import (
	"bytes"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"pgregory.net/rapid"
)

type (
	padded struct {
		Small int8
		Large int64
	}
	columns struct {
		Flags   []byte
		Rows    int16
		Values  []float64
		Name    string
		Offsets [2][]int32
		Marks   []struct{}
	}
	tree struct {
		Label    string
		Children []tree
	}
)

func roundTrip[T any](t rapid.TB, records []T) {
	codec, err := For[T]()
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := codec.Encode(&out, records); err != nil {
		t.Fatal(err)
	}
	if size := codec.Size(records); size != int64(out.Len()) {
		t.Fatalf("Size is %d, but Encode wrote %d bytes", size, out.Len())
	}
	words := make([]uint64, out.Len()/8+1)
	data := bytesAt(unsafe.Pointer(&words[0]), out.Len())
	copy(data, out.Bytes())
	got, err := codec.Decode(data)
	if err != nil || len(got) != len(records) || len(got) > 0 && !reflect.DeepEqual(got, records) {
		t.Fatalf("got %#v, %v\nwant %#v", got, err, records)
	}
}

func survives[T any](t *testing.T) {
	t.Run(reflect.TypeFor[T]().String(), rapid.MakeCheck(func(t *rapid.T) {
		roundTrip(t, rapid.SliceOf(rapid.Make[T]()).Draw(t, "records"))
	}))
}

func TestRecordsSurviveEncoding(t *testing.T) {
	survives[byte](t)
	survives[padded](t)
	survives[struct{}](t)
	survives[string](t)
	survives[[][]string](t)
	survives[columns](t)
	roundTrip(t, []tree{{"root", []tree{{"nil", nil}, {"empty", []tree{}}, {"", []tree{{Label: "leaf"}}}}}})
	roundTrip(t, [][]int32{nil, {}, make([]int32, 100000), make([]int32, 0, 256)})
}

func TestColumnsAreDecodedInPlaceAndAligned(t *testing.T) {
	codec, _ := For[columns]()
	var out bytes.Buffer
	if err := codec.Encode(&out, []columns{{Flags: make([]byte, 3, 50), Values: []float64{1, 2}, Name: "x"}}); err != nil {
		t.Fatal(err)
	}
	data := out.Bytes()
	got, _ := codec.Decode(data)
	offset := uintptr(unsafe.Pointer(&got[0].Values[0])) - uintptr(unsafe.Pointer(&data[0]))
	if offset >= uintptr(len(data)) || offset%8 != 0 {
		t.Errorf("the values lie at offset %d of %d bytes", offset, len(data))
	}
	if cap(got[0].Flags) != 3 {
		t.Errorf("an append to a column would overwrite the next: its capacity is %d", cap(got[0].Flags))
	}
}

func TestDecodedRecordsOutliveACollection(t *testing.T) {
	codec, _ := For[[]string]()
	want := [][]string{{strings.Repeat("a", 100), "b"}, {"c"}}
	var out bytes.Buffer
	if err := codec.Encode(&out, want); err != nil {
		t.Fatal(err)
	}
	got, _ := codec.Decode(bytes.Clone(out.Bytes()))
	runtime.GC()
	junk := make([][]byte, 1000)
	for i := range junk {
		junk[i] = bytes.Repeat([]byte{0xff}, out.Len())
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestTypesWithNoEncoding(t *testing.T) {
	_, pointer := For[struct{ P []*int }]()
	_, table := For[[2]map[int]int]()
	_, boxed := For[any]()
	_, hidden := For[time.Time]()
	for want, err := range map[string]error{"*int": pointer, "map[int]int": table, "interface {}": boxed, "*time.Location": hidden} {
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want an error that names %s", err, want)
		}
	}
}
