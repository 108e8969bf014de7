package bayes

import (
	"context"
	"math"
	"slices"

	"github.com/sparkrepro/repro/engine"
)

type model struct {
	labels  int
	priors  []float64
	weights []float64 // a row of labels for each feature, the order that predict reads
}

func (m *model) feature(i uint32) []float64 { return m.weights[int(i)*m.labels:][:m.labels] }

// labelSums is the training pages of one partition, summed for each label.
type labelSums struct {
	pages []int
	sums  []vector
}

type vector struct {
	index []uint32
	value []float64
}

// train fits the model with smoothing 1, in one pass over the examples.
func train(ctx context.Context, examples *engine.Dataset[vectors], labels, features int) (*model, error) {
	m := &model{labels: labels, priors: make([]float64, labels), weights: make([]float64, labels*features)}
	pages, totals, allPages := make([]int, labels), make([]float64, labels), 0
	err := engine.Aggregate(ctx, examples, func(_ int, block []vectors) (labelSums, error) {
		return sumByLabel(&block[0], labels, features), nil
	}, func(part labelSums) {
		for label, sum := range part.sums {
			pages[label] += part.pages[label]
			allPages += part.pages[label]
			var total float64
			for i, feature := range sum.index {
				m.weights[int(feature)*labels+label] += sum.value[i]
				total += sum.value[i]
			}
			totals[label] += total
		}
	})
	if err != nil {
		return nil, err
	}
	for label := range labels {
		m.priors[label] = math.Log(float64(pages[label]+1) / float64(allPages+labels))
	}
	for row := range slices.Chunk(m.weights, labels) {
		for label, sum := range row {
			row[label] = math.Log((sum + 1) / (totals[label] + float64(features)))
		}
	}
	return m, nil
}

// sumByLabel takes one label at a time, so that its dense sum fits the
// processor's cache, and keeps only the features that the label has.
func sumByLabel(v *vectors, labels, features int) labelSums {
	rowsOf := make([][]int, labels)
	for i, label := range v.Label {
		if !isTest(i) {
			rowsOf[label] = append(rowsOf[label], i)
		}
	}
	part := labelSums{pages: make([]int, labels), sums: make([]vector, labels)}
	dense, seen := make([]float64, features), make([]uint32, features+1)
	for label, rows := range rowsOf {
		n := 0
		for _, row := range rows {
			index, value := v.row(row)
			for i, feature := range index {
				seen[n] = feature
				n += oneIf(math.Float64bits(dense[feature]) == 0) // Values are positive.
				dense[feature] += value[i]
			}
		}
		sum := vector{index: slices.Clone(seen[:n]), value: make([]float64, n)}
		for i, feature := range sum.index {
			sum.value[i], dense[feature] = dense[feature], 0
		}
		part.pages[label], part.sums[label] = len(rows), sum
	}
	return part
}

// predict returns the likeliest label of each test page. The lower label wins a tie.
func (m *model) predict(v *vectors) (predictions []uint32) {
	scores := make([]float64, m.labels)
	for row := range v.Label {
		if isTest(row) {
			index, value := v.row(row)
			m.score(scores, index, value)
			predictions = append(predictions, uint32(slices.Index(scores, slices.Max(scores))))
		}
	}
	return predictions
}

func (m *model) score(scores []float64, index []uint32, value []float64) {
	copy(scores, m.priors)
	n := len(scores)
	// Four features at a time, to load and store each score a quarter as often.
	for ; len(index) >= 4; index, value = index[4:], value[4:] {
		a, b, c, d := m.feature(index[0])[:n], m.feature(index[1])[:n], m.feature(index[2])[:n], m.feature(index[3])[:n]
		x := [4]float64(value)
		for label := range scores {
			scores[label] += (x[0]*a[label] + x[1]*b[label]) + (x[2]*c[label] + x[3]*d[label])
		}
	}
	for i, feature := range index {
		for label, weight := range m.feature(feature) {
			scores[label] += value[i] * weight
		}
	}
}
