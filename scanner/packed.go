package scanner

import (
	"encoding/hex"
	"iter"
	"slices"
	"unique"

	"cardscan/rules"
	"cardscan/scanner/internal/policy"
)

// packedFile holds a file's LOW findings in a tenth of the usual space. A sound card has about five of them.
type packedFile struct {
	path     string
	findings []packedFinding
}

type packedFinding struct {
	wording                          unique.Handle[wording]
	line, column, endLine, endColumn int32
	fingerprint                      [16]byte
}

// wording is the part of a finding that many cards have in common.
type wording struct {
	rule, pointer, message, help string
	hint, fixable                bool
}

// pack takes out of a JSON card's findings the LOW ones that no later stage needs whole.
func (o *outcome) pack(p *policy.Policy) {
	var kept []rules.Finding
	for _, f := range o.Findings {
		plain := len(f.Details) == 0 && len(f.Related()) == 0 && o.id.Anchor == ""
		if f.Severity != rules.Low || f.Severity >= p.Block || !plain || p.BaselinesRule(f.Rule) {
			kept = append(kept, f)
			continue
		}
		packed := packedFinding{
			wording: unique.Make(wording{f.Rule, f.Pointer, f.Message, f.Help, f.Hint, f.Fixable}),
			line:    int32(f.Line), column: int32(f.Column), endLine: int32(f.EndLine), endColumn: int32(f.EndColumn),
		}
		_, _ = hex.Decode(packed.fingerprint[:], []byte(f.Fingerprint)) // the rules write 32 hex digits
		o.packed = append(o.packed, packed)
	}
	o.Findings = kept
	o.packed = slices.Clone(o.packed) // without the spare capacity
}

func (file packedFile) unpack() []rules.Finding {
	findings := make([]rules.Finding, len(file.findings))
	for i, packed := range file.findings {
		w := packed.wording.Value()
		findings[i] = rules.Finding{
			Rule: w.rule, Severity: rules.Low, Hint: w.hint, Fixable: w.fixable, Path: file.path, Pointer: w.pointer,
			Line: int(packed.line), Column: int(packed.column),
			EndLine: int(packed.endLine), EndColumn: int(packed.endColumn),
			Message: w.message, Help: w.help, Fingerprint: hex.EncodeToString(packed.fingerprint[:]),
		}
	}
	return findings
}

// All yields every finding, in order. That is Findings, and with Options.Compact the LOW ones that it lacks.
func (r *Result) All() iter.Seq[*rules.Finding] {
	return func(yield func(*rules.Finding) bool) {
		yieldEach := func(findings []rules.Finding) bool {
			for i := range findings {
				if !yield(&findings[i]) {
					return false
				}
			}
			return true
		}
		rest := r.Findings
		take := func(while func(path string) bool) []rules.Finding {
			end := 0
			for end < len(rest) && while(rest[end].Path) {
				end++
			}
			taken := rest[:end]
			rest = rest[end:]
			return taken
		}
		for _, file := range r.packed {
			earlier := take(func(path string) bool { return path < file.path })
			ofFile := slices.Concat(take(func(path string) bool { return path == file.path }), file.unpack())
			slices.SortStableFunc(ofFile, policy.CompareFindings)
			if !yieldEach(earlier) || !yieldEach(ofFile) {
				return
			}
		}
		yieldEach(rest)
	}
}
