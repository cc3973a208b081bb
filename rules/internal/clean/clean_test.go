package clean

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRememberingChangesNoResult(t *testing.T) {
	var known Texts
	searches := 0
	sevens := func(text string) []string {
		searches++
		return strings.Split(text, "7")[1:]
	}
	const repeats = 10
	for i := range 2 * maxTexts {
		text := fmt.Sprint(i)
		for range repeats {
			if got, want := Search(&known, text, sevens), strings.Split(text, "7")[1:]; !slices.Equal(got, want) {
				t.Fatalf("%s: got %q, want %q", text, got, want)
			}
		}
	}
	if searches == 2*maxTexts*repeats {
		t.Error("no text was remembered")
	}
}
