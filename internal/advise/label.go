package advise

import (
	"regexp"
	"strings"

	"github.com/sparkrepro/repro/internal/table"
)

const maxLabel = 60

// Spark names an RDD after its input path, and a cached DataFrame after its
// whole plan, so a name can carry credentials.
var (
	urlUser  = regexp.MustCompile(`://\S*@`)
	urlQuery = regexp.MustCompile(`(://[^\s?;]*)[?;]\S*`)
	secret   = regexp.MustCompile(`(?i)(secret|passw|pwd|token|credential|(?:access|api|account)[._-]?key)([\w.-]*["']?\s*(?:=|:\s|->)).*`)
)

// label makes a name from the log fit to print: one short line, with no credentials.
func label(name string) string {
	name, _, _ = strings.Cut(strings.TrimSpace(name), "\n")
	if strings.ContainsAny(name, ":=>") { // Most names have none, and the patterns are slow.
		name = urlUser.ReplaceAllString(name, "://***@")
		name = urlQuery.ReplaceAllString(name, "$1?***")
		name = secret.ReplaceAllString(name, "$1$2***")
	}
	runes := []rune(table.Plain(name))
	if len(runes) > maxLabel {
		return string(runes[:maxLabel-3]) + "..."
	}
	return string(runes)
}
