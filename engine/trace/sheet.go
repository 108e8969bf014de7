package trace

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sparkrepro/repro/internal/textfile"
)

// headerWithin leaves room for titles and comments above the header.
const headerWithin = 50

// A record is the cells of one row, trimmed and in lower case.
type record struct{ op, dataset, partition, bytes string }

// A sheet reads the records of a CSV file in any spreadsheet's dialect.
type sheet struct {
	csv        *csv.Reader
	columns    []int // of the header's names, in their order
	width      int   // up to the last column that has a name
	headerLine int
	line       int // of the last record or error
}

// openSheet reads up to the header, which gives the separator and the columns.
// The sheet that comes with an error holds its line.
func openSheet(r io.Reader) (*sheet, error) {
	text := bufio.NewReaderSize(textfile.NewReader(r), 64<<10)
	s := &sheet{line: 1}
	for s.headerLine = 1; s.headerLine <= headerWithin; s.headerLine++ {
		line, err := text.ReadSlice('\n')
		if separator, ok := s.findColumns(string(line)); ok {
			s.csv = newCSV(text, separator)
			return s, nil
		}
		if errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull) {
			break
		}
		if err != nil {
			return s, err
		}
	}
	return s, fmt.Errorf("no header; a trace is a CSV file that starts with %s, each named once", strings.Join(header, ","))
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.Comment = separator, '#'
	reader.FieldsPerRecord, reader.ReuseRecord = -1, true
	reader.TrimLeadingSpace = separator != '\t' // It would swallow empty cells.
	return reader
}

func (s *sheet) findColumns(line string) (separator rune, ok bool) {
	for _, separator := range ",;\t|" {
		names, _ := newCSV(strings.NewReader(line), separator).Read() // A line that is not CSV is not the header.
		for i := range names {
			if names[i] = tidy(names[i]); names[i] != "" {
				s.width = i + 1
			}
		}
		s.columns = s.columns[:0]
		for _, name := range header {
			if i := slices.Index(names, name); i >= 0 && !slices.Contains(names[i+1:], name) {
				s.columns = append(s.columns, i)
			}
		}
		if len(s.columns) == len(header) {
			return separator, true
		}
	}
	return 0, false
}

// next returns the next record that is neither blank nor the header again.
func (s *sheet) next() (record, error) {
	for {
		cells, err := s.csv.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			s.line = s.headerLine + bad.StartLine
			return record{}, fmt.Errorf("%w; quote the whole cell, and double each quote inside it", bad.Err)
		}
		if err != nil {
			return record{}, err
		}
		line, _ := s.csv.FieldPos(0)
		s.line = s.headerLine + line
		for _, extra := range cells[min(s.width, len(cells)):] {
			if tidy(extra) != "" {
				return record{}, fmt.Errorf("%q lies past the last column; remove it, or quote the cell that holds a %q", extra, s.csv.Comma)
			}
		}
		r := record{s.cell(cells, 0), s.cell(cells, 1), s.cell(cells, 2), s.cell(cells, 3)}
		if r != (record{}) && r != (record{header[0], header[1], header[2], header[3]}) {
			return r, nil
		}
	}
}

func (s *sheet) cell(cells []string, column int) string {
	if i := s.columns[column]; i < len(cells) {
		return tidy(cells[i])
	}
	return ""
}

func tidy(cell string) string { return strings.ToLower(strings.TrimSpace(cell)) }

var (
	zeroFraction = regexp.MustCompile(`[.,](0{1,2}|0{4,})$`)
	grouped      = regexp.MustCompile(`^[1-9]\d{0,2}((,\d\d)*(,\d{3})+|(\.\d{3})+|([ '’_\x{a0}\x{202f}]\d{3})+)$`)
	groupOrZeros = regexp.MustCompile(`^\d{1,3}[.,]000$`)
)

// wholeNumber reads digits, which a spreadsheet may have grouped or given a
// fraction of zeros. It refuses 1.2E+05, whose last digits are gone.
func wholeNumber(what, text string, separator rune) (int64, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, nil
	}
	if text == "" {
		return 0, fmt.Errorf("the %s cell is empty; give a whole number", what)
	}
	// Where commas separate cells, the decimal mark is a point.
	commaGroups := separator == ',' && strings.Contains(text, ",")
	if !commaGroups && groupOrZeros.MatchString(text) {
		return 0, fmt.Errorf("%s %q could have thousands or decimals; write plain digits", what, text)
	}
	digits := zeroFraction.ReplaceAllString(text, "")
	if grouped.MatchString(digits) && (separator != ',' || !strings.Contains(digits, ".")) {
		digits = strings.Map(keepDigit, digits)
	}
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%s %q is not a whole number of up to 18 digits; write plain digits", what, text)
	}
	return n, nil
}

func keepDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}
