package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/internal/render"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/text/units"
)

// machineFact words one of store.NamedFacts, or is empty if it is unknown.
// It reports false for a name that is not about the machine or the build.
func machineFact(name string, m store.Manifest) (string, bool) {
	if !strings.HasPrefix(name, "gpu-") {
		text, ok := hostFacts(m.Host, m.Build)[name]
		return text, ok
	}
	if used, known := lo.Find(m.GPUs, func(g store.GPU) bool { return g.Offloads }); known {
		return gpuFacts(used)[name], true
	}
	return lo.Ternary(len(m.GPUs) == 0, "no GPU", join("; ", distinct(m.GPUs, func(g store.GPU) string { return gpuFacts(g)[name] })...)), true
}

func hostFacts(h store.Host, b store.Build) map[string]string {
	limits := lo.FromPtr(h.Limits)
	return map[string]string{
		"host-cpu": join(" at ", h.CPU, when(h.CPUMHz > 0 && !strings.Contains(h.CPU, "GHz"), "%.1f GHz", h.CPUMHz/1000)),
		"host-cores": join(", ",
			when(h.Cores > 0, "%s", count(h.Cores, "core")),
			when(h.Threads > 0, "%s", count(h.Threads, "thread")),
			when(h.Usable > 0 && h.Usable != h.Threads, "%d usable", h.Usable),
			when(limits.CPUs > 0, "container limit %g CPUs", limits.CPUs)),
		"host-memory": join(", ", size("%s", h.Memory), size("container limit %s", limits.Memory)),
		"host-disk": join(", ", h.Scratch.FileSystem,
			either(h.Scratch.DirectIO, "direct I/O", "no direct I/O"), either(h.Scratch.Rotational, "rotating or virtual disk", "solid-state disk"),
			when(len(limits.IO) > 0, "container limit %s", join("; ", distinct(limits.IO, store.IOLimit.String)...))),
		"host-os": join(", ", h.Platform, join(" ", h.OS, h.Kernel), h.Arch),
		"engine":  join(", ", join(" ", "repro", commit(b)), b.Go),
	}
}

func gpuFacts(g store.GPU) map[string]string {
	return map[string]string{
		"gpu-name":         g.Name,
		"gpu-driver":       g.Driver,
		"gpu-cores":        when(g.Cores > 0, "%d", g.Cores),
		"gpu-clock":        when(g.MHz > 0, "%d MHz", g.MHz),
		"gpu-memory-clock": when(g.MemoryMHz > 0, "%d MHz (%.1f Gbps)", g.MemoryMHz, 2*float64(g.MemoryMHz)/1000),
		"gpu-bus":          when(g.BusBits > 0, "%d bits", g.BusBits),
		"gpu-bandwidth":    size("%s/s", int64(g.Bandwidth())),
		"gpu-memory":       size("%s", g.Memory),
	}
}

// size words a number of bytes for which zero means unknown.
func size(format string, bytes int64) string { return when(bytes > 0, format, units.Bytes(bytes)) }

// reading words a number of bytes for which nil means unknown.
func reading(format string, bytes *int64) string {
	return when(bytes != nil, format, units.Bytes(lo.FromPtr(bytes)))
}

func either(flag *bool, yes, no string) string {
	return when(flag != nil, "%s", lo.Ternary(lo.FromPtr(flag), yes, no))
}

func commit(b store.Build) string {
	return join(" ", b.Commit[:min(len(b.Commit), 12)], when(b.Modified, "with uncommitted changes"))
}

func hostRows(h store.Host, gpus []store.GPU) [][]string {
	facts := hostFacts(h, store.Build{})
	rows := [][]string{
		{"system", facts["host-os"]},
		{"processor", facts["host-cpu"]},
		{"cores", facts["host-cores"]},
		{"governor", h.Governor},
		{"load", when(h.Load != nil, "%.2f", lo.FromPtr(h.Load))},
		{"memory", join(", ", facts["host-memory"], reading("%s available", h.MemoryAvailable))},
		{"swap", lo.Ternary(h.Swap != nil && *h.Swap == 0, "none", join(", ", reading("%s", h.Swap), reading("%s in use", h.SwapUsed)))},
		{"scratch space", join(", ", facts["host-disk"], reading("%s free", h.Scratch.Free))},
	}
	for _, g := range gpus {
		facts := gpuFacts(g)
		rows = append(rows, []string{fmt.Sprint("GPU ", g.Index), join(", ",
			g.Name, facts["gpu-memory"], when(g.Cores > 0, "%d cores", g.Cores),
			facts["gpu-clock"], facts["gpu-bandwidth"], when(g.Driver != "", "driver %s", g.Driver), when(g.Offloads && len(gpus) > 1, "used by device=cuda"))})
	}
	return rows
}

// knownFacts tabulates those pairs of a name and a value whose value is not empty.
func knownFacts(rows [][]string) render.Table {
	return render.Table{Header: []string{"fact", "value"}, Rows: lo.Filter(rows, func(row []string, _ int) bool { return row[1] != "" })}
}

func provenance(m store.Manifest) render.Section {
	samples := fmt.Sprintf("%d for each cell", m.Count)
	if m.BudgetSeconds != nil {
		samples = fmt.Sprintf("two of an exact count; rounds of times until each claim is decided or a budget of %s is spent",
			time.Duration(*m.BudgetSeconds*float64(time.Second)))
	}
	t := knownFacts(append([][]string{
		{"started", m.Started.UTC().Format(time.DateTime) + " UTC"},
		{"profile", m.Profile},
		{"samples planned", samples},
		{"order seed", strconv.FormatUint(m.OrderSeed, 10)},
		{"commit", cmp.Or(commit(m.Build), "unknown")},
		{"built with", m.Build.Go},
		{"binary's digest", m.Build.Digest},
	}, hostRows(m.Host, m.GPUs)...))
	return render.Section{ID: "_provenance", Heading: "Where these numbers come from", Blocks: []render.Block{t}}
}

// A Checkup is what a machine offers, and what on it would spoil timings.
type Checkup struct {
	Host store.Host  `json:"host"`
	GPUs []store.GPU `json:"gpus"`
	// NoGPU says why GPUs is empty.
	NoGPU    string    `json:"no_gpu,omitempty"`
	Programs []Program `json:"programs"`
	Warnings []string  `json:"warnings"`
}

// A Program is another program that some commands need.
type Program struct {
	Name      string `json:"name"`
	Found     bool   `json:"found"`
	NeededFor string `json:"needed_for"`
}

// Document is the checkup in every form.
func (c Checkup) Document() render.Document {
	rows := append(hostRows(c.Host, c.GPUs), []string{"GPU", when(len(c.GPUs) == 0, "%s", join(": ", "none", c.NoGPU))})
	for _, p := range c.Programs {
		rows = append(rows, []string{p.Name, lo.Ternary(p.Found, "found", "not found; needed for "+p.NeededFor)})
	}
	s := render.Section{Blocks: append([]render.Block{knownFacts(rows)}, warnings(c.Warnings...)...)}
	s.Add(render.Answer(when(len(c.Warnings) == 0, "Nothing was found that would spoil timings.")))
	for _, warning := range c.Warnings {
		rows = append(rows, []string{"warning", warning})
	}
	c.GPUs, c.Warnings = lo.CoalesceSliceOrEmpty(c.GPUs), lo.CoalesceSliceOrEmpty(c.Warnings) // lists, never null
	return render.Document{Sections: []render.Section{s}, Flat: knownFacts(rows), Data: c}
}
