package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"cardscan/rules/safetext"
)

// newEncoder writes values as JSON that is safe to print. Each line of a value, after its first, starts with margin.
func newEncoder[T any](out *bufio.Writer, margin string) func(T) error {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(margin, "  ")
	return func(value T) error {
		buffer.Reset()
		if err := encoder.Encode(value); err != nil {
			return err
		}
		_, err := out.WriteString(safetext.JSON(strings.TrimSuffix(buffer.String(), "\n")))
		return err
	}
}

// writeList converts and writes one element at a time.
func writeList[T, U any](out *bufio.Writer, list []T, margin string, convert func(T) U) error {
	encode := newEncoder[U](out, margin+"  ")
	if len(list) == 0 {
		fmt.Fprint(out, "[]")
		return nil
	}
	separator := "["
	for _, element := range list {
		fmt.Fprint(out, separator, "\n", margin, "  ")
		if err := encode(convert(element)); err != nil {
			return err
		}
		separator = ","
	}
	fmt.Fprint(out, "\n", margin, "]")
	return nil
}
