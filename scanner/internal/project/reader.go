package project

import "cardscan/rules/card"

// read and importsIn are all that this package asks of the reader. files is nil for a file alone.
func read(path string, data []byte, _ *view) Reading { return Reading{File: card.Read(path, data)} }

func importsIn(string, []byte, *view) []string { return nil }
