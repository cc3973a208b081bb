package report

import (
	"bufio"
	"fmt"
	"strings"

	"cardscan/rules"
	"cardscan/scanner"
)

// writeGitHub prints workflow commands. A step shows only ten annotations of each level, so the gravest come first.
func writeGitHub(out *bufio.Writer, result *scanner.Result, _ Options) error {
	const maxMessage = 4000
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer(":", "%3A", ",", "%2C")
	for _, f := range gravestFirst(result.Findings) {
		place := fmt.Sprintf("file=%s,line=%d,endLine=%d", property.Replace(rules.Printable(data.Replace(f.Path))), f.Line, f.EndLine)
		if f.Line == f.EndLine { // columns are invalid on a range of lines
			place += fmt.Sprintf(",col=%d,endColumn=%d", f.Column, f.EndColumn)
		}
		command := map[rules.Severity]string{rules.High: "error", rules.Med: "warning", rules.Low: "notice"}[f.Severity]
		fmt.Fprintf(out, "::%s %s,title=%s::%s\n", command, place, f.Rule, data.Replace(fmt.Sprintf("%.*s", maxMessage, sentence(f))))
	}
	textWriter{Writer: out, result: result}.summary()
	return nil
}
