package rows

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/sparkrepro/repro/engine"
)

// Dataset returns the files as a dataset. A binary file is an array of T. For
// a text file, parse appends the same records for one line.
func Dataset[T any](c *engine.Context, f Files, parse func(records []T, line *Line) []T) *engine.Dataset[T] {
	paths := make([]string, f.Partitions)
	for p := range paths {
		paths[p] = f.Path(p)
	}
	if !f.Text {
		return engine.BinaryFiles[T](c, paths)
	}
	return engine.ParseFiles(c, paths, func(p int, text []byte) ([]T, error) {
		return parseLines(paths[p], text, parse)
	})
}

func parseLines[T any](path string, text []byte, parse func([]T, *Line) []T) ([]T, error) {
	var records []T
	var line Line
	number := 0
	for line.rest = range bytes.Lines(text) {
		line.rest = bytes.TrimSuffix(line.rest, []byte("\n"))
		number++
		records = parse(records, &line)
		if line.err == nil && line.More() {
			line.err = fmt.Errorf("unexpected %q at the end", line.next())
		}
		if line.err != nil {
			return nil, fmt.Errorf("%s:%d: %w; delete the folder to generate it again", path, number, line.err)
		}
		if number == 1 {
			// The first line is a fair guess at the rest, and saves regrowing.
			lines := bytes.Count(text, []byte("\n"))
			records = append(make([]T, 0, min(lines*len(records), len(text)/2)), records...)
		}
	}
	return records, nil
}

// Line yields the numbers of one line of text. Dataset reports its first error.
type Line struct {
	rest []byte
	err  error
}

// More reports whether the line has another number.
func (l *Line) More() bool { return l.err == nil && len(l.rest) > 0 }

// Uint returns the next integer.
func (l *Line) Uint() uint32 {
	word := l.next()
	x, err := strconv.ParseUint(string(word), 10, 32)
	if err != nil {
		l.fail("a whole number", word)
	}
	return uint32(x)
}

// Float returns the next number.
func (l *Line) Float() float64 {
	word := l.next()
	x, err := strconv.ParseFloat(string(word), 64)
	if err != nil {
		l.fail("a number", word)
	}
	return x
}

func (l *Line) next() []byte {
	for i, c := range l.rest {
		if c == ' ' {
			word := l.rest[:i]
			l.rest = l.rest[i+1:]
			return word
		}
	}
	word := l.rest
	l.rest = nil
	return word
}

func (l *Line) fail(want string, word []byte) {
	if l.err == nil {
		l.err = fmt.Errorf("want %s, found %q", want, word)
	}
}
