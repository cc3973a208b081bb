//go:build !cgo

package extract

func parse(grammar, string) (*syntax, []Span, error) { return nil, nil, ErrLanguageNotBuilt }
