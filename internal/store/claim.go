package store

import (
	"errors"
	"fmt"
	"slices"
)

// Verdict is what the samples say of a claim.
type Verdict string

// The verdicts.
const (
	Reproduced    Verdict = "reproduced"
	Partly        Verdict = "partly"
	NotReproduced Verdict = "not-reproduced"
	Inconclusive  Verdict = "inconclusive"
	NotJudged     Verdict = "not-run"
)

// Verdicts lists the verdicts in the order that summaries count them.
var Verdicts = []Verdict{Reproduced, Partly, NotReproduced, Inconclusive, NotJudged}

// WeakestFirst ranks the verdicts: a claim about several pairs is as good as its weakest.
var WeakestFirst = []Verdict{NotJudged, NotReproduced, Inconclusive, Partly, Reproduced}

// ClaimForm is the kind of statement that a claim makes.
type ClaimForm string

// The forms of Claim.
const (
	ClaimChange     ClaimForm = "change"      // each pair differs by Size, a fraction
	ClaimBestChange ClaimForm = "best-change" // the pair that Twin ranks best differs by Size
	ClaimSpeedup    ClaimForm = "speedup"     // in each pair, Of is between Min and Max times as fast
	ClaimLower      ClaimForm = "lower"
	ClaimHigher     ClaimForm = "higher"
	ClaimTie        ClaimForm = "tie"
	ClaimNotHigher  ClaimForm = "not-higher"
	ClaimRange      ClaimForm = "range"    // each value, or each ratio to Against, is within the bounds
	ClaimSwitches   ClaimForm = "switches" // dynamic made exactly these switches, in order
	ClaimEndsOn     ClaimForm = "ends-on"
	ClaimNotRun     ClaimForm = "not-run"
)

// Claim is one statement of a paper, tied to the cells that test it.
type Claim struct {
	ID   string `json:"id"`
	Says string `json:"says,omitempty"`
	// Paper is the paper's figure in a few words, where the form does not give it.
	Paper string `json:"paper,omitempty"`
	// Kind is empty in a folder from before there were kinds. KindIn gives the default.
	Kind ClaimKind `json:"kind,omitempty"`
	// Finding is the id of one of the experiment's Findings.
	Finding string `json:"finding,omitempty"`
	// Cause is the file's, if it was written for these cells. Causes has each backend's, if there are several.
	Cause
	Causes map[string]Cause `json:"causes,omitempty"`
	Expect Verdict          `json:"expect"`
	// Binding is false when --set moved the claim to cells of which the file expects nothing.
	Binding bool `json:"binding"`
	// Skip is why the claim cannot be judged in this run, if it cannot.
	Skip string `json:"skip,omitempty"`
	// Thinned is set if the profile left out some of the cases that the file states it for.
	Thinned bool `json:"thinned,omitempty"`
	// Ratio is set if a skipped range, which has no pairs to show it, bounds a ratio and not a value.
	Ratio bool `json:"ratio,omitempty"`
	// Backends are those that a skipped claim would have been judged on. Nil means all of the experiment's.
	Backends []string `json:"backends,omitempty"`

	Form   ClaimForm `json:"form"`
	Metric string    `json:"metric,omitempty"`
	Twin   string    `json:"twin,omitempty"`
	Pairs  []Pair    `json:"pairs,omitempty"`
	// AgainstMetric, if set, stands for Metric in each pair's Against.
	AgainstMetric string     `json:"against_metric,omitempty"`
	Select        *Selection `json:"select,omitempty"`
	Variants      []Variant  `json:"variants,omitempty"`

	// DirectionOnly is set for a speed-up whose baseline is not the paper's, so that its size means nothing.
	DirectionOnly bool `json:"direction_only,omitempty"`
	// BaselineOn is the backend of the paper's baseline, for a speed-up whose file names one.
	BaselineOn string `json:"baseline_on,omitempty"`

	// About and Within are the figure and the tolerance that Min and Max stand for, as they were written.
	About  string `json:"about,omitempty"`
	Within string `json:"within,omitempty"`

	Size float64 `json:"size,omitempty"`
	// Min and Max are inclusive, and Below is not. Nil means no bound.
	Min      *float64    `json:"min,omitempty"`
	Max      *float64    `json:"max,omitempty"`
	Below    *float64    `json:"below,omitempty"`
	Switches []EventKind `json:"switches,omitempty"`
	EndsOn   string      `json:"ends_on,omitempty"`
}

// Pair holds indexes into Experiment.Cells. Against is nil in a claim about one cell's own value.
type Pair struct {
	Of      int  `json:"of"`
	Against *int `json:"against,omitempty"`
	// When is set in a claim with a Selection, where a pair counts only if its band is the one measured.
	When *Band `json:"when,omitempty"`
}

// Cells lists every cell that the pair needs.
func (p Pair) Cells() []int {
	cells := []int{p.Of}
	if p.Against != nil {
		cells = append(cells, *p.Against)
	}
	if p.When != nil {
		cells = append(cells, p.When.Cell)
	}
	return cells
}

// Moved returns the pair with other cells in place of its own.
func (p Pair) Moved(move func(int) int) Pair {
	moved := Pair{Of: move(p.Of)}
	if p.Against != nil {
		moved.Against = new(move(*p.Against))
	}
	if p.When != nil {
		moved.When = &Band{move(p.When.Cell), p.When.Index}
	}
	return moved
}

// A Selection lets a measured figure choose which cells a claim is about.
type Selection struct {
	By string `json:"by"`
	// AtLeast has the start of each band, from the highest. One more band takes the rest.
	AtLeast []float64 `json:"at_least"`
}

// A Band is one of a Selection's, with the cell that measures its figure.
type Band struct {
	Cell  int `json:"cell"`
	Index int `json:"index"`
}

// check makes sure that a stored claim has the parts that its form needs.
func (c *Claim) check(cells, extra int) error {
	for _, variant := range c.Variants {
		if len(variant.Params) != 1 {
			return errors.New("has a variant that names no one assumption")
		}
		if err := c.checkPairs(variant.Pairs, cells+extra); err != nil {
			return err
		}
	}
	return c.checkPairs(c.Pairs, cells)
}

func (c *Claim) checkPairs(pairs []Pair, cells int) error {
	for _, pair := range pairs {
		if slices.Min(pair.Cells()) < 0 || slices.Max(pair.Cells()) >= cells {
			return errors.New("names a cell that is not there")
		}
		if (pair.When == nil) != (c.Select == nil) {
			return errors.New("lacks a band")
		}
	}
	switch c.Form {
	case ClaimRange, ClaimSwitches, ClaimEndsOn, ClaimNotRun:
		return nil
	case ClaimSpeedup:
		if c.Min == nil || c.Max == nil {
			return errors.New("lacks its speed-up")
		}
	case ClaimChange, ClaimBestChange, ClaimLower, ClaimHigher, ClaimTie, ClaimNotHigher:
	default:
		return fmt.Errorf("has the form %q, which this repro does not know", c.Form)
	}
	for _, pair := range pairs {
		if pair.Against == nil {
			return errors.New("has nothing to compare with")
		}
	}
	return nil
}

// GivesSize reports whether the claim says how large its effect is.
func (c Claim) GivesSize() bool {
	return c.Form == ClaimChange || c.Form == ClaimBestChange || c.Form == ClaimSpeedup
}
