package project

import "cardscan/rules/card"

// read is all that this package asks of the reader, beside imports. The view is nil for a file alone.
func read(path string, data []byte, v *view) Reading {
	if v == nil {
		return Reading{File: card.Read(path, data, nil)}
	}
	file := card.Read(path, data, v)
	return Reading{File: file, Serves: file.Elsewhere}
}
