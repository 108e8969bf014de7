package nweight

import (
	"reflect"
	"testing"

	"github.com/sparkrepro/repro/workloads/internal/ranges"
)

func TestOnlyChangedListsAreShippedAndMerged(t *testing.T) {
	g := graph{vertices: ranges.New(3, 1)}
	old := lists{[]uint32{0, 1, 2, 3}, []uint32{7, 8, 9}, []float64{1, 2, 3}}
	current := lists{[]uint32{0, 0, 1, 2}, []uint32{8, 9}, []float64{2, 4}}
	routes := []route{{2, 0}, {1, 0}, {0, 0}}

	changes := g.pack(0, &old, &current, routes)[0]
	if want := []uint32{2, 0}; !reflect.DeepEqual(changes.Vertex, want) {
		t.Errorf("shipped vertices %v, want %v", changes.Vertex, want)
	}
	got, want := g.pack(0, nil, &old, routes)[0].updated(changes), g.pack(0, nil, &current, routes)[0]
	if !reflect.DeepEqual(got, want) {
		t.Errorf("merged into %v, want %v", got, want)
	}
}
