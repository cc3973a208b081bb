// Package reader stands between a source's files and the cards in them.
package reader

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/scanner/internal/source"
)

// JSON reads a file as one JSON card. It returns nil if the file is missing.
// A file that the source refuses to read gives a card that says why.
func JSON(files source.Source, path string) (*rules.Card, error) {
	data, err := source.Read(files, path, rules.MaxCardSize)
	if err == nil {
		return rules.Parse(data), nil
	}
	refusal, err := RefusalOf(err)
	if refusal == "" {
		return nil, err
	}
	return card.Unreadable(refusal), nil
}

// RefusalOf sorts the error of a read. A refusal is the file's own fault, and comes back as text.
// A missing file gives neither. Any other error means that the source failed.
func RefusalOf(err error) (string, error) {
	var refusal source.Refusal
	switch {
	case errors.As(err, &refusal):
		return string(refusal), nil
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	}
	return "", err
}

// IsJSON reports whether a file's name ends in .json, in any letter case.
func IsJSON(path string) bool { return card.LanguageOf(path) == "json" }

// CardWords lists words of which a file with a card holds at least one.
var CardWords = sync.OnceValue(func() []string {
	_, words := card.CodeSearch()
	return append(words, `\u006`, `\u007`) // JSON can spell any letter of a key as an escape
})

// MayHoldCard is the cheap test that spares most files the parser.
func MayHoldCard(data []byte) bool {
	isUTF16 := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
	holds := func(word string) bool { return bytes.Contains(data, []byte(word)) }
	return isUTF16 || slices.ContainsFunc(CardWords(), holds)
}
