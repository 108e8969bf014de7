package trace

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
)

// A program is a random trace, with a memory size of 15% to 70% of what it caches.
type program struct {
	*Trace
	family string
	memory int64
}

type family struct {
	name  string
	write func(*author)
}

var (
	drawn    = family{"drawn", func(a *author) { a.drawn(false) }}
	recent   = family{"recent", func(a *author) { a.drawn(true) }}
	phases   = family{"phases", (*author).phases}
	sets     = family{"sets", (*author).sets}
	session  = family{"session", (*author).session}
	turns    = family{"turns", (*author).turns}
	lookups  = family{"lookups", (*author).lookups}
	families = []family{drawn, drawn, recent, recent, phases, phases, phases, sets, sets, sets, session, session, session, turns, lookups}
)

func randomProgram(seed uint64) program {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 7))}
	a.partitions, a.tasks = a.oneOf(16, 24, 32), a.oneOf(1, 2, 4, 4)
	f := families[seed%uint64(len(families))]
	f.write(a)
	result, err := a.trace.Replay(Options{})
	must(err)
	return program{&a.trace, f.name, int64(float64(result.PeakCachedBytes) * (0.15 + 0.55*a.Float64()))}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// A stage lists the datasets that each of its tasks holds at once.
type stage = []int

type author struct {
	*rand.Rand
	trace             Trace
	partitions, tasks int
	sizes             [][]int64 // by dataset and partition
	live              []int     // the datasets that later jobs may choose
}

func (a *author) between(low, high int) int { return low + a.IntN(high-low+1) }
func (a *author) chance(p float64) bool     { return a.Float64() < p }
func (a *author) oneOf(values ...int) int   { return values[a.IntN(len(values))] }

func (a *author) shuffle() {
	a.Shuffle(len(a.live), func(i, j int) { a.live[i], a.live[j] = a.live[j], a.live[i] })
}

// pick draws n times by Zipf's law, and drops repeats.
func (a *author) pick(from []int, n int, skew float64) (picked []int) {
	sums := make([]float64, len(from)+1)
	for i := range from {
		sums[i+1] = sums[i] + math.Pow(float64(i+1), -skew)
	}
	for range n {
		if i, _ := slices.BinarySearch(sums[1:], a.Float64()*sums[len(from)]); !slices.Contains(picked, from[i]) {
			picked = append(picked, from[i])
		}
	}
	return picked
}

// stages draws up to most stages, each of up to width datasets.
func (a *author) stages(from []int, most, width int) (stages []stage) {
	for range a.between(1, most) {
		stages = append(stages, a.pick(from, a.between(1, width), 0))
	}
	return stages
}

func (a *author) dataset() int { return a.datasetOf(10000 * math.Pow(8, a.Float64())) }

func (a *author) datasetOf(blockBytes float64) int {
	spread := float64(a.oneOf(8, 8, 20, 60)) / 100
	sizes := make([]int64, a.partitions)
	for p := range sizes {
		sizes[p] = 1 + int64(blockBytes*math.Exp(spread*a.NormFloat64()))
	}
	a.sizes = append(a.sizes, sizes)
	return len(a.sizes) - 1
}

func (a *author) datasetLike(d int) int {
	var total int64
	for _, size := range a.sizes[d] {
		total += size
	}
	return a.datasetOf(float64(total) / float64(a.partitions))
}

func (a *author) liveDataset() int {
	a.live = append(a.live, a.dataset())
	return a.live[len(a.live)-1]
}

func (a *author) unpersist(d int) {
	must(a.trace.Unpersist(strconv.Itoa(d)))
	a.live = slices.DeleteFunc(a.live, func(other int) bool { return other == d })
}

func (a *author) unpersistAny() { a.unpersist(a.live[a.IntN(len(a.live))]) }

func (a *author) job(stages ...stage) {
	all := make([]int, a.partitions)
	for p := range all {
		all[p] = p
	}
	a.jobOn(all, stages...)
}

func (a *author) jobOn(partitions []int, stages ...stage) {
	a.trace.Job()
	for i, datasets := range stages {
		if i > 0 {
			a.trace.Stage()
		}
		for task := range len(partitions) + a.tasks {
			for _, d := range datasets {
				if task >= a.tasks {
					must(a.trace.Release(strconv.Itoa(d), partitions[task-a.tasks]))
				}
			}
			for _, d := range datasets {
				if task < len(partitions) {
					must(a.trace.Get(strconv.Itoa(d), partitions[task], a.sizes[d][partitions[task]]))
				}
			}
		}
	}
}

func (a *author) repeat(times int, stages ...stage) {
	for range times {
		a.job(stages...)
	}
}

// derive runs a job that makes a dataset, most often from an older one.
func (a *author) derive() {
	var parents stage
	if len(a.live) > 0 && a.chance(0.6) {
		parents = a.pick(a.live, 1, 0)
	}
	a.job(append(parents, a.liveDataset()))
}

// drawn draws every job afresh, by a popularity that may favour new datasets.
func (a *author) drawn(favourNew bool) {
	for range a.between(1, 5) {
		a.liveDataset()
	}
	skew, creates, unpersists := 1.5*a.Float64(), 0.05+0.3*a.Float64(), 0.3*a.Float64()
	most, width, shifts, repeats := a.between(1, 4), a.between(1, 3), 0.12*a.Float64(), a.oneOf(1, 1, 3, 6)
	for left := a.between(10, 40); left > 0; {
		var stages []stage
		for range a.between(1, most) {
			datasets := a.pick(a.live, a.between(1, width), skew)
			if a.chance(creates) {
				d, rank := a.dataset(), 0
				if !favourNew {
					rank = a.IntN(len(a.live) + 1)
				}
				a.live = slices.Insert(a.live, rank, d)
				datasets = append(datasets[:a.between(0, len(datasets))], d)
			}
			stages = append(stages, datasets)
		}
		times := a.between(1, repeats)
		a.repeat(times, stages...)
		left -= times
		if len(a.live) > 2 && a.chance(unpersists) {
			a.unpersistAny()
		}
		if a.chance(shifts) {
			a.shuffle()
		}
	}
}

// phases runs a few loops, each over a working set of its own.
func (a *author) phases() {
	for range a.between(1, 4) {
		a.liveDataset()
	}
	strays, tidiness, most := float64(a.oneOf(0, 0, 15, 30))/100, a.Float64(), a.between(1, 3)
	for range a.between(2, 5) {
		a.shuffle()
		hot := slices.Clone(a.live[:a.between(1, min(3, len(a.live)))])
		for range a.IntN(3) {
			hot = append(hot, a.liveDataset())
		}
		if a.chance(0.3) {
			hot = hot[len(hot)/2:]
		}
		var body [][]stage
		for range a.oneOf(1, 1, 2, 3) {
			body = append(body, a.stages(hot, most, 3))
		}
		a.loop(body, strays, tidiness)
		for _, d := range slices.Clone(a.live) {
			if len(a.live) > 1 && a.chance(tidiness/2) {
				a.unpersist(d)
			}
		}
	}
}

// loop repeats some jobs. Each round may also make a dataset from that of the
// round before, or one that no later round reads.
func (a *author) loop(body [][]stage, strays, tidiness float64) {
	kind, unpersists, rereads := a.IntN(5), a.chance(tidiness), a.oneOf(0, 0, 0, 1, 1)
	chains, scans := kind == 0, kind == 1
	var state []int
	for range a.between(2, 9-len(body)) {
		rest := body
		if chains {
			state, rest = a.advance(body[0], state, unpersists), body[1:]
			a.repeat(rereads, state)
		}
		for _, stages := range rest {
			a.job(stages...)
		}
		if scans {
			d := a.dataset()
			a.repeat(1+rereads, stage{d})
			if unpersists {
				a.unpersist(d)
			}
		}
		if a.chance(strays) {
			a.job(a.pick(a.live, 1, 0))
		}
	}
	a.live = append(a.live, state...)
}

// advance runs a job whose last stage makes a loop's next state from the old, if there is one.
func (a *author) advance(stages []stage, old []int, unpersists bool) (state []int) {
	if old == nil {
		state = []int{a.dataset()}
	} else {
		state = []int{a.datasetLike(old[0])}
	}
	a.job(append(slices.Clone(stages[1:]), slices.Concat(stages[0], old, state))...)
	if old != nil && unpersists {
		a.unpersist(old[0])
	}
	return state
}

// sets makes a dataset or two, works on a few for a while, and moves on.
func (a *author) sets() {
	most := a.between(1, 2)
	for range a.between(2, 5) {
		for range a.between(1, 2) {
			a.derive()
		}
		if a.chance(0.5) {
			a.shuffle()
		}
		hot, zipsAll := slices.Clone(a.live[max(0, len(a.live)-a.between(1, 3)):]), a.chance(0.5)
		for range a.between(1, 10) {
			if zipsAll {
				a.job(slices.Repeat([]stage{hot}, a.between(1, most))...)
			} else {
				a.job(a.stages(hot, most, 2)...)
			}
		}
		if len(a.live) > 1 && a.chance(0.4) {
			a.unpersistAny()
		}
	}
}

// session is someone at a shell: new datasets, short loops and single queries in any order.
func (a *author) session() {
	a.derive()
	a.derive()
	for range a.between(8, 20) {
		switch x := a.Float64(); {
		case x < 0.25:
			a.derive()
		case x < 0.35 && len(a.live) > 2:
			a.unpersistAny()
		case x < 0.7:
			a.repeat(a.between(2, 8), a.pick(a.live, a.between(1, 3), 0))
		default:
			a.job(a.stages(a.live, 3, 2)...)
		}
	}
}

// turns gives a few working sets some jobs each, in rotation.
func (a *author) turns() {
	var turns []stage
	var lengths []int
	for range a.between(2, 4) {
		datasets := stage{a.dataset()}
		if a.chance(0.3) {
			datasets = append(datasets, a.dataset())
		}
		turns, lengths = append(turns, datasets), append(lengths, a.between(1, 5))
	}
	jitter := a.IntN(3)
	for range a.between(2, 6) {
		for i, datasets := range turns {
			a.repeat(lengths[i]+a.IntN(jitter+1), datasets)
		}
	}
}

// lookups reads a few popular partitions a job, with a full scan now and then.
func (a *author) lookups() {
	for range a.between(2, 4) {
		a.job(stage{a.liveDataset()})
	}
	popular, skew := a.Perm(a.partitions), 0.6+a.Float64()
	for range a.between(30, 80) {
		if datasets := a.pick(a.live, a.between(1, 2), 1); a.chance(0.08) {
			a.job(datasets)
		} else {
			a.jobOn(a.pick(popular, a.partitions/3, skew), datasets)
		}
		if a.chance(0.03) {
			a.shuffle()
			popular = a.Perm(a.partitions)
		}
	}
}
