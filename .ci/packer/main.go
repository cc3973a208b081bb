// Packer builds cardscan, and puts the binary inside packages for pip and npm. .ci/package runs it from the root.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

const (
	dist    = "dist"
	summary = "Checks A2A Agent Cards, as a git hook and in CI."
)

// file is a package, or a file in one.
type file struct {
	name       string
	data       []byte
	executable bool
}

func (f file) mode() os.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("package: ", err)
	}
}

func run(args []string) error {
	chosen, isHost := systems, slices.Equal(args, []string{"host"})
	if isHost {
		chosen = []system{{runtime.GOOS, runtime.GOARCH}}
	}
	if !isHost && len(args) > 0 {
		return errors.New("usage: .ci/package [host]")
	}
	readme, err := os.ReadFile("README.md")
	if err != nil {
		return err
	}
	var binaries []binary
	for _, s := range chosen {
		log.Printf("building for %s", s)
		b, err := build(s, isHost)
		if err != nil {
			return fmt.Errorf("%s: %w", s, err)
		}
		binaries = append(binaries, b)
	}
	packages, err := pack(binaries, readme)
	if err != nil {
		return err
	}
	return replaceDist(packages)
}

func pack(binaries []binary, readme []byte) ([]file, error) {
	launcher, err := npmLauncher(binaries, readme)
	packages := []file{launcher}
	for _, b := range binaries {
		forPip, pipErr := wheel(b, readme)
		forNPM, npmErr := npmBinary(b)
		packages = append(packages, forPip, forNPM)
		err = errors.Join(err, pipErr, npmErr)
	}
	return packages, err
}

// replaceDist also removes the packages of an earlier run, which an installer might choose instead.
func replaceDist(packages []file) error {
	err := os.MkdirAll(dist, 0o777)
	for _, pattern := range []string{"cardscan-*.whl", "cardscan-*.tgz"} {
		old, _ := filepath.Glob(filepath.Join(dist, pattern)) // the patterns are valid
		for _, name := range old {
			err = errors.Join(err, os.Remove(name))
		}
	}
	for _, p := range packages {
		name := filepath.Join(dist, p.name)
		err = errors.Join(err, os.WriteFile(name, p.data, p.mode()))
		fmt.Println(name)
	}
	return err
}
