package report

import "testing"

func TestTidyDropsOnlyTrailingZeros(t *testing.T) {
	for text, want := range map[string]string{
		"1.00x": "1x", "0.50x": "0.5x", "2.40 GB": "2.4 GB", "100 MB": "100 MB", "1.05 s": "1.05 s", "10.0%": "10%", "0.001": "0.001",
	} {
		if got := tidy(text); got != want {
			t.Errorf("tidy(%q) = %q, want %q", text, got, want)
		}
	}
}
