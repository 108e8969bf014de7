package store

import (
	"slices"

	"github.com/sparkrepro/repro/engine"
)

// Status is how a sample, or a cell, came out.
type Status string

// A cell is failed if any of its samples is, and not-run if it has none.
const (
	OK     Status = "ok"
	Failed Status = "failed"
	NotRun Status = "not-run"
)

// Sample is one measurement, by one process.
type Sample struct {
	Cell string `json:"cell"` // Cell.Name
	// Build is "old" or "new" in a comparison, and empty elsewhere.
	Build string `json:"build,omitempty"`
	// Package is set for a Go benchmark, whose one row is labelled with its name.
	Package string `json:"package,omitempty"`
	Round   int    `json:"round"` // from 1; samples of one round ran close together, so they form pairs
	Status  Status `json:"status"`
	// Reason says why the status is not ok, with the end of the process's log.
	Reason string `json:"reason,omitempty"`
	// At is the sample's start in seconds since the run's, the clock of the time series.
	At float64 `json:"at"`
	// Took is the seconds that the sample cost a budget, the start of its process included.
	Took float64 `json:"took,omitempty"`
	// SetUp is the part of Took that later samples are spared, such as warming a JVM up.
	SetUp float64 `json:"set_up,omitempty"`
	// Warnings name what the process printed that could not be used.
	Warnings []string `json:"warnings,omitempty"`
	Answer   Answer   `json:"answer,omitzero"`
	Rows     []Row    `json:"rows,omitempty"`
	// Declared lists the units that the experiment file reads from a command's output.
	Declared []string `json:"declared,omitempty"`
	// Exact lists the units whose values repeat exactly.
	Exact []string `json:"exact,omitempty"`
	// Better gives "lower" or "higher" for units other than the harness's own, where it is known.
	Better map[string]string `json:"better,omitempty"`
	// Counter says what counted the instructions, in a sample that holds those.
	Counter string `json:"counter,omitempty"`
	Cache   *Cache `json:"cache,omitempty"`
	Spark   *Spark `json:"spark,omitempty"`
}

// Spark is what ran a sample of the Spark backend. Executors counts those that really started, and HeapBytes sums theirs.
type Spark struct {
	Version   string `json:"version"`
	Java      string `json:"java"`
	Executors int    `json:"executors"`
	HeapBytes int64  `json:"heap_bytes"`
}

// Row is one set of metrics by unit. Its label is empty for the process as a whole, the call's number
// for a workload of several calls, and the benchmark's name for a line that a command printed.
type Row struct {
	Label   string             `json:"label,omitempty"`
	Metrics map[string]float64 `json:"metrics"`
	// Origin is the package and name of a line that a command printed under a pkg: key.
	Origin string `json:"origin,omitempty"`
	// Series has a value for each iteration of the metrics that gave several. Metrics has their summaries.
	Series map[string][]float64 `json:"series,omitempty"`
}

// Cache is what the cache did in a sample.
type Cache struct {
	LimitBytes int64 `json:"limit_bytes"` // zero means no limit
	// CachedBytes is the peak of cached data with no limit: what a memory share is a share of.
	CachedBytes      int64 `json:"cached_bytes"`
	PaperCachedBytes int64 `json:"paper_cached_bytes,omitempty"`
	DirectIO         bool  `json:"direct_io"`
	// Switches are the bypasses that dynamic turned on, in order.
	Switches []EventKind `json:"switches,omitempty"`
	// Measures describe the pattern of drops and accesses, by the names in Measures.
	Measures map[string]float64 `json:"measures,omitempty"`
	// Datasets is kept in round 1 only, and Timeline too if a figure draws it.
	Datasets []Dataset `json:"datasets,omitempty"`
	Timeline []Event   `json:"timeline,omitempty"`
}

// EndsOn names the fixed method that the switches amount to.
func (c *Cache) EndsOn() string {
	return string(engine.FixedMethod(slices.Contains(c.Switches, WriteBypassOn), slices.Contains(c.Switches, ReadBypassOn)))
}

// Dataset is a node of a job's lineage. Writes and Reads count accesses to its cached blocks.
type Dataset struct {
	ID         int    `json:"id"`
	Name       string `json:"name"`
	Parents    []int  `json:"parents,omitempty"`
	Shuffled   bool   `json:"shuffled,omitempty"`
	Cached     bool   `json:"cached,omitempty"`
	Partitions int    `json:"partitions"`
	Bytes      int64  `json:"bytes,omitempty"`
	Writes     int64  `json:"writes,omitempty"`
	Reads      int64  `json:"reads,omitempty"`
}

// Event is a counted drop or a switch, at a time in seconds since the job's start.
type Event struct {
	At   float64   `json:"at"`
	Kind EventKind `json:"kind"`
}

// EventKind says what happened in an Event.
type EventKind string

// The kinds of Event.
const (
	WriteDrop     EventKind = "write-drop"
	ReadDrop      EventKind = "read-drop"
	WriteBypassOn EventKind = "write-bypass"
	ReadBypassOn  EventKind = "read-bypass"
)
