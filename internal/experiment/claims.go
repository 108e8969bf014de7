package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/sparkrepro/repro/engine"
	"github.com/sparkrepro/repro/internal/experiment/yamltree"
	"github.com/sparkrepro/repro/internal/store"
	"github.com/sparkrepro/repro/internal/text/units"
)

// writtenClaim is a claim whose pairs point into the cells of the file as written.
type writtenClaim struct {
	store.Claim
	findingNode *yamltree.Node
	// named holds the parameters that the claim selects by.
	named []string
	// along is set if each cell goes against the one before it. Pairs then has the cells alone, since a profile may thin them.
	along string
	// home lists the backends of the cells that it is about. The keys of expect and causes are backends too.
	home   []string
	expect map[string]store.Verdict
	causes map[string]store.Cause
}

var (
	boundKeys  = []string{"at-least", "at-most", "below"}
	claimForms = []string{"change", "best-change", "speedup", "direction", "equals", "about", "switches", "ends-on", "not-run"}
	claimKeys  = slices.Concat([]string{
		"id", "kind", "finding", "says", "paper", "metric", "twin", "of", "against", "against-metric", "over", "along", "select", "expect", "because", "shown-by", "within",
	}, claimForms, boundKeys)
	directions = []store.ClaimForm{store.ClaimLower, store.ClaimHigher, store.ClaimTie, store.ClaimNotHigher}
)

func (d *Definition) readClaims(fields yamltree.Fields) {
	for _, item := range fields.Get("claims").List("claims") {
		claim := d.readClaim(item)
		if slices.ContainsFunc(d.claims, func(other writtenClaim) bool { return other.ID == claim.ID }) {
			item.Failf("another claim has the id %q; choose a new one", claim.ID)
		}
		d.claims = append(d.claims, claim)
	}
}

func (d *Definition) readClaim(node *yamltree.Node) writtenClaim {
	fields := node.Map("a claim", claimKeys...)
	if fields.Get("id") == nil {
		node.Failf("this claim has no id; add one such as id: is-faster")
	}
	claim := writtenClaim{Claim: store.Claim{
		ID:            read(fields, "id", parseName),
		Says:          read(fields, "says", parseProse),
		Paper:         read(fields, "paper", parseProse),
		Kind:          read(fields, "kind", oneOf("kind", store.ClaimKinds...)),
		Finding:       read(fields, "finding", parseName),
		AgainstMetric: read(fields, "against-metric", d.parseMetric),
		Metric:        read(fields, "metric", d.parseMetric),
		Twin:          read(fields, "twin", d.parseMetric),
	}}
	claim.Kind, claim.findingNode = claim.KindIn(d.Source), fields.Get("finding")
	if readForm(node, fields, &claim.Claim); claim.Form != store.ClaimNotRun {
		d.pairCells(node, fields, &claim)
		node.Check(d.complete(&claim.Claim, fields.Get("against") != nil || claim.along != ""))
	}
	d.readExpectations(fields, &claim)
	return claim
}

// complete fills in the defaults, and checks that the claim's parts go together.
func (d *Definition) complete(claim *store.Claim, hasAgainst bool) error {
	aboutSwitches := claim.Form == store.ClaimSwitches || claim.Form == store.ClaimEndsOn
	switch {
	case aboutSwitches && (hasAgainst || claim.Metric != "" || d.command != nil):
		return fmt.Errorf("%s is about one run of a workload, so it takes no against, metric or command", claim.Form)
	case !aboutSwitches && claim.Form != store.ClaimRange && !hasAgainst:
		return fmt.Errorf("this claim compares cells; add against, such as against: {method: %s}", engine.Baseline)
	case claim.AgainstMetric != "" && !hasAgainst:
		return errors.New("against-metric is read in the cells of against; add against, or remove it")
	case claim.Select != nil && claim.Form == store.ClaimBestChange:
		return errors.New("select and best-change both pick the cell; use change, or remove select")
	case claim.Twin != "" && claim.Form != store.ClaimBestChange:
		return errors.New("twin picks the cell for best-change; remove it here")
	case strings.HasSuffix(claim.Twin, store.Seconds):
		return fmt.Errorf("twin %s is a time, and the best of several times is the luckiest; name an exact count", claim.Twin)
	case claim.Form == store.ClaimSpeedup && strings.HasSuffix(claim.Metric, "/s"):
		return fmt.Errorf("speedup divides times, and %s is a rate; use change or at-least", claim.Metric)
	case claim.Form == store.ClaimSpeedup && slices.ContainsFunc(d.setup.Metrics, func(m store.OutputMetric) bool { return m.Unit == claim.Metric && m.Better == "higher" }):
		return fmt.Errorf("speedup divides times, and more %s is better; use change or at-least", claim.Metric)
	case hasAgainst && units.IsPercent(claim.About) && strings.ContainsAny(claim.About[:1], "+-"):
		return fmt.Errorf("with against, the figure is a ratio, and %[1]s is a change; write change: %[1]s, or the ratio, as 0.67 for -33%%", claim.About)
	case claim.Form == store.ClaimBestChange && claim.Twin == "" && d.command != nil:
		return errors.New("best-change needs twin, an exact metric that picks the best cell")
	case claim.Form == store.ClaimBestChange && claim.Twin == "":
		claim.Twin = store.DiskBytes
	}
	if claim.Metric == "" && !aboutSwitches {
		claim.Metric = store.Seconds
	}
	return nil
}

func readForm(node *yamltree.Node, fields yamltree.Fields, claim *store.Claim) {
	// The bounds are one form between them, so the first stands for all.
	forms := slices.Concat(claimForms, boundKeys)
	if i := slices.IndexFunc(boundKeys, func(key string) bool { return fields.Get(key) != nil }); i >= 0 {
		forms = forms[:len(claimForms)+i+1]
	}
	within := fields.Get("within")
	if within != nil && fields.Get("about") == nil && fields.Get("equals") == nil {
		within.Failf("within is the tolerance of about; add the figure, as in about: 2.27")
	}
	key := formOf(node, fields, forms)
	if key == "about" || key == "equals" && within != nil {
		readAbout(fields, key, claim)
		return
	}
	claim.Form = store.ClaimForm(key)
	switch key {
	case "change", "best-change":
		claim.Size = read(fields, key, parseChange)
	case "speedup":
		times := readList(fields, key, units.ParseNumber)
		if len(times) == 0 || len(times) > 2 || times[0] <= 1 || !slices.IsSorted(times) {
			fields.Get(key).Failf("speedup needs a factor above 1, or a range such as [2, 3.5]")
			return
		}
		claim.Min, claim.Max = &times[0], &times[len(times)-1]
	case "direction":
		claim.Form = read(fields, key, oneOf(key, directions...))
	case "switches":
		const none store.EventKind = "none"
		claim.Switches = lo.Without(readList(fields, key, oneOf("switch", none, store.WriteBypassOn, store.ReadBypassOn)), none)
	case "ends-on":
		fixed := lo.CrossJoinBy2([]bool{false, true}, []bool{false, true}, engine.FixedMethod)
		claim.EndsOn = string(read(fields, key, oneOf("method", fixed...)))
	case "not-run":
		claim.Skip = read(fields, key, parseProse)
	default:
		readBounds(node, fields, claim)
	}
}

func readBounds(node *yamltree.Node, fields yamltree.Fields, claim *store.Claim) {
	equals := read(fields, "equals", parseBound)
	claim.Form = store.ClaimRange
	claim.Min, claim.Max = cmp.Or(read(fields, "at-least", parseBound), equals), cmp.Or(read(fields, "at-most", parseBound), equals)
	claim.Below = read(fields, "below", parseBound)
	if claim.Min != nil && ((claim.Max != nil && *claim.Max < *claim.Min) || (claim.Below != nil && *claim.Below <= *claim.Min)) {
		node.Failf("no value lies within these bounds; lower at-least")
	}
}

func parseChange(text string) (float64, error) {
	change, err := units.ParsePercent(text)
	if err == nil && (change == 0 || change < -1) {
		err = fmt.Errorf("%s cannot be a change; write one like -25%%, or for none, direction: tie", text)
	}
	return change, err
}

// oneTimeUnit leaves out m, which may as well mean millions, and sums such as 1m30s, which have no last digit.
var oneTimeUnit = regexp.MustCompile(`^[\d.]+ ?(ns|us|µs|ms|s)$`)

func parseBound(text string) (*float64, error) {
	bound, err := units.ParseNumber(text)
	if size, notSize := units.ParseSize(text); err != nil && notSize == nil {
		bound, err = float64(size), nil
	}
	if span, notTime := time.ParseDuration(strings.ReplaceAll(text, " ", "")); err != nil && notTime == nil && oneTimeUnit.MatchString(text) {
		bound, err = span.Seconds(), nil
	}
	return &bound, err
}
