// Package words holds the word lists. docs/contributing/word-lists.md has their format.
package words

import "embed"

// Lists has each list under its path.
//
//go:embed *.txt *.rules */*.rules
var Lists embed.FS
