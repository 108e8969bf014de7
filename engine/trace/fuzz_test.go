package trace

import (
	"strings"
	"testing"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"", everyOp, strings.ReplaceAll(everyOp, ",", ";"), "\ufefftitle\r\n# note\r\n" + head + `get,"a",0,"1,290"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Read(strings.NewReader(text), "t.csv"); err != nil && !strings.HasPrefix(err.Error(), "t.csv") {
			t.Fatalf("the error does not name the file: %v", err)
		}
	})
}
