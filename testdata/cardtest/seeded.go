package cardtest

import (
	"flag"
	"os"
	"testing"
)

// RunSeeded runs a package's tests with a fixed seed for its property tests. Flags on the command line win.
func RunSeeded(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
