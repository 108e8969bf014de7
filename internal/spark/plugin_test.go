package spark

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestWritePluginChecksTheNameFirst(t *testing.T) {
	dir := bareMachine(t)
	for name, want := range map[string]string{
		"plugin.zip": "does not end in .jar", "a,b.jar": "comma", "missing/plugin.jar": "there is no folder", "plugin.jar": "no Spark was found",
	} {
		if _, _, err := WritePlugin(t.Context(), filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
