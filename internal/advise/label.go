package advise

import (
	"regexp"
	"strings"

	"github.com/sparkrepro/repro/internal/table"
)

// The lengths of a name in JSON and CSV, and among other text.
const (
	maxLabel      = 200
	maxShortLabel = 32
)

// Spark names an RDD after its input path, and a cached DataFrame after its
// whole plan, so a name can carry credentials.
var (
	urlUser  = regexp.MustCompile(`://\S*@`)
	urlQuery = regexp.MustCompile(`(://[^\s?;]*)[?;]\S*`)
	secret   = regexp.MustCompile(`(?i)(secret|passw|pwd|token|credential|(?:access|api|account)[._-]?key)([\w.-]*["']?\s*(?:=|:\s|->)).*`)
)

// label makes a name from the log fit to print: one line, with no credentials.
func label(name string) string {
	name, _, _ = strings.Cut(strings.TrimSpace(name), "\n")
	if strings.ContainsAny(name, ":=>") { // Most names have none, and the patterns are slow.
		name = urlUser.ReplaceAllString(name, "://***@")
		name = urlQuery.ReplaceAllString(name, "$1?***")
		name = secret.ReplaceAllString(name, "$1$2***")
	}
	return shorten(table.Plain(name), maxLabel)
}

func shorten(name string, most int) string {
	runes := []rune(name)
	if len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return string(runes)
}
