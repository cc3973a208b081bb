package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"strings"

	"cardscan/rules/safetext"
)

// encoder writes values as JSON that is safe to print.
type encoder[T any] struct {
	out     *bufio.Writer
	buffer  bytes.Buffer
	encoder *json.Encoder
}

// newEncoder starts each line of a value, after its first, with margin.
func newEncoder[T any](out *bufio.Writer, margin string) *encoder[T] {
	e := &encoder[T]{out: out}
	e.encoder = json.NewEncoder(&e.buffer)
	e.encoder.SetEscapeHTML(false)
	e.encoder.SetIndent(margin, "  ")
	return e
}

func (e *encoder[T]) write(value T) error {
	e.buffer.Reset()
	if err := e.encoder.Encode(value); err != nil {
		return err
	}
	_, err := e.out.WriteString(safetext.JSON(strings.TrimSuffix(e.buffer.String(), "\n")))
	return err
}

// writeList converts and writes one element at a time.
func writeList[T, U any](out *bufio.Writer, list iter.Seq[T], margin string, convert func(T) U) error {
	elements := newEncoder[U](out, margin+"  ")
	separator := "["
	for element := range list {
		fmt.Fprint(out, separator, "\n", margin, "  ")
		if err := elements.write(convert(element)); err != nil {
			return err
		}
		separator = ","
	}
	if separator == "[" {
		fmt.Fprint(out, "[]")
		return nil
	}
	fmt.Fprint(out, "\n", margin, "]")
	return nil
}
