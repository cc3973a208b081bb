//go:build !cgo

package syntax

import "cardscan/rules/internal/extract/ir"

// Parse needs cgo.
func Parse(Grammar, *ir.Source, func(string) bool) (*Node, []ir.Span, error) {
	return nil, nil, ir.ErrNotBuilt
}
