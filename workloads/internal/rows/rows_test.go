package rows

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sparkrepro/repro/engine"
)

type pair struct {
	A, B uint32
	X    float64
}

func collect(t *testing.T, files Files) ([]pair, error) {
	t.Helper()
	c, err := engine.New(engine.Options{ScratchDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	return Dataset(c, files, func(pairs []pair, line *Line) []pair {
		return append(pairs, pair{line.Uint(), line.Uint(), line.Float()})
	}).Collect(t.Context())
}

func stream(t *testing.T, files Files) (pairs []pair, err error) {
	err = files.Read(t.Context(), func(r *Reader) { pairs = append(pairs, pair{r.Below(1000), r.Below(1000), r.Float()}) })
	return pairs, err
}

func TestBothReadersGetBackWhatWasWritten(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		want := rapid.SliceOf(rapid.Custom(func(r *rapid.T) pair {
			return pair{rapid.Uint32Max(999).Draw(r, "a"), rapid.Uint32Max(999).Draw(r, "b"), rapid.Float64().Draw(r, "x")}
		})).Draw(r, "rows")
		files := Files{Dir: t.TempDir(), Partitions: rapid.IntRange(1, 3).Draw(r, "partitions"), Text: rapid.Bool().Draw(r, "text")}
		if err := files.Write(t.Context(), func(p int, w *Writer) {
			from, to := files.Span(p, len(want))
			for _, row := range want[from:to] {
				w.Uint(row.A)
				w.Uint(row.B)
				w.Float(row.X)
				w.EndRow()
			}
		}); err != nil {
			r.Fatal(err)
		}
		for _, read := range []func(*testing.T, Files) ([]pair, error){collect, stream} {
			if got, err := read(t, files); err != nil || !slices.Equal(got, want) {
				r.Fatalf("got %v, %v; want %v", got, err, want)
			}
		}
	})
}

func TestDamagedFilesAreErrorsThatSayWhere(t *testing.T) {
	for _, c := range []struct {
		read          func(*testing.T, Files) ([]pair, error)
		text          bool
		content, want string
	}{
		{collect, true, "1 2 3\n1 x 3\n", `part-00000.txt:2: want a whole number, found "x"`},
		{collect, true, "1 2\n", `part-00000.txt:1: want a number, found ""`},
		{collect, true, "1 2 3 4\n", `part-00000.txt:1: unexpected "4"`},
		{collect, false, strings.Repeat("\x00", 17), "part-00000.bin"},
		{stream, true, "1 2 3\n1 2 y\n", "part-00000.txt: row 2"},
		{stream, true, "1 1000 3\n", "row 1: 1000 is not below 1000"},
		{stream, false, strings.Repeat("\x00", 17), "part-00000.bin: row 2: unexpected EOF"},
	} {
		files := Files{Dir: t.TempDir(), Partitions: 1, Text: c.text}
		if err := os.WriteFile(files.Path(0), []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := c.read(t, files); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %s", c.content, err, c.want)
		}
	}
}

func TestWriteAndReadStopWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	files := Files{Dir: t.TempDir(), Partitions: 2}
	for _, err := range []error{files.Write(ctx, func(int, *Writer) {}), files.Read(ctx, func(*Reader) {})} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want it cancelled", err)
		}
	}
}
