package figure

import (
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/opentype"
	"gonum.org/v1/plot/font"
)

// A style says how text is set.
type style struct {
	size    float64
	bold    bool
	colour  string // empty for ink
	anchor  string // empty for the start
	upright bool   // reads from the bottom up
	halo    bool   // clears the lines behind it
}

var (
	plain   = style{size: 12}
	strong  = style{size: 12, bold: true}
	heading = style{size: 14, bold: true}
	small   = style{size: 11, colour: muted}
	tiny    = style{size: 10}
)

func (st style) middle() style    { st.anchor = "middle"; return st }
func (st style) end() style       { st.anchor = "end"; return st }
func (st style) turned() style    { st.upright = true; return st }
func (st style) cleared() style   { st.halo = true; return st }
func (st style) leading() float64 { return st.size + 3 }

// latinWidths are those of Liberation Sans, in ems. Arial and Helvetica have
// the same, so text measured here fits in whichever of the three a reader has.
var latinWidths = sync.OnceValue(func() []float64 {
	parsed, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	face := font.Face{Font: font.Font{Size: 1}, Face: parsed}
	widths := make([]float64, unicode.MaxLatin1+1)
	for r := range widths {
		widths[r] = float64(face.Width(string(rune(r))))
	}
	return widths
})

// width measures one line. It errs on the wide side.
func (st style) width(s string) float64 {
	ems := 0.0
	for _, r := range s {
		if r > unicode.MaxLatin1 || unicode.IsControl(r) {
			ems += 1.1 // it may come from any font
		} else {
			ems += latinWidths()[r]
		}
	}
	if st.bold {
		ems *= 1.12
	}
	return ems * st.size
}

func (st style) widest(lines []string) float64 {
	widest := 0.0
	for _, line := range lines {
		widest = max(widest, st.width(line))
	}
	return widest
}

// fit returns the length in bytes of the longest start of s that fits in width.
func (st style) fit(s string, width float64) int {
	for i, r := range s {
		if width -= st.width(string(r)); width < -1e-9 {
			return i
		}
	}
	return len(s)
}

// shorten cuts s to width, with an ellipsis.
func (st style) shorten(s string, width float64) string {
	if st.fit(s, width) == len(s) {
		return s
	}
	return s[:st.fit(s, width-st.width("…"))] + "…"
}

// maxLines bounds the room that one runaway label can take.
const maxLines = 12

// wrap breaks s into lines no wider than width: at newlines, then after a
// space or hyphen, and within a word only if it must.
func (st style) wrap(s string, width float64) []string {
	lines, _ := st.wrapWords(s, width)
	return lines
}

// wrapWords also reports whether every word stayed whole.
func (st style) wrapWords(s string, width float64) (lines []string, whole bool) {
	whole = true
	for line := range strings.Lines(s) {
		for rest := strings.TrimSpace(line); rest != ""; {
			if len(lines) == maxLines-1 {
				return append(lines, st.shorten(rest, width)), false
			}
			n := st.fit(rest, width)
			if n < len(rest) && rest[n] != ' ' {
				if i := strings.LastIndexAny(rest[:n], " -"); i > 0 {
					n = i + 1
				} else {
					whole = false
				}
			}
			if n == 0 {
				return lines, false
			}
			lines = append(lines, strings.TrimSpace(rest[:n]))
			rest = strings.TrimSpace(rest[n:])
		}
	}
	return lines, whole
}
