package main

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// system is a GOOS and a GOARCH.
type system struct{ os, arch string }

// systems are those of .goreleaser.yaml.
var systems = []system{
	{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

func (s system) String() string { return s.os + "/" + s.arch }

// cpu is the name that zig and Linux have for the processor.
func (s system) cpu() string { return map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[s.arch] }

func (s system) program() string {
	if s.os == "windows" {
		return "cardscan.exe"
	}
	return "cardscan"
}

// binary is cardscan for one system.
type binary struct {
	system
	platform
	version version
	data    []byte
}

// build compiles with cgo, which the readers of Python, TypeScript and Java need.
func build(s system, isHost bool) (binary, error) {
	if !slices.Contains(systems, s) {
		return binary{}, errors.New("there is no package for this system")
	}
	dir, err := os.MkdirTemp("", "cardscan-package-")
	if err != nil {
		return binary{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	env := []string{"CGO_ENABLED=1", "GOOS=" + s.os, "GOARCH=" + s.arch}
	ldflags, tags := "-s -w", ""
	if s.os == "linux" {
		tags = "netgo,osusergo"
	}
	if !isHost {
		// With musl the binary is static, so it runs on any distribution.
		target := map[string]string{"linux": "linux-musl", "darwin": "macos", "windows": "windows-gnu"}[s.os]
		env = append(env, "CC=zig cc -target "+s.cpu()+"-"+target)
	}
	if s.os == "darwin" && isHost {
		env = append(env, "MACOSX_DEPLOYMENT_TARGET=12.0") // the oldest that Go supports
	} else if s.os == "darwin" {
		if err := call(nil, ".ci/macos-stubs", dir); err != nil {
			return binary{}, err
		}
		ldflags += fmt.Sprintf(` -extldflags "-L%s -F%[1]s"`, dir)
	}
	name := filepath.Join(dir, s.program())
	err = call(env, "go", "build", "-trimpath", "-buildvcs=auto", "-tags", tags, "-ldflags", ldflags, "-o", name,
		"./cmd/cardscan")
	if err != nil {
		return binary{}, err
	}
	return inspect(s, name)
}

func call(env []string, program string, args ...string) error {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stderr = os.Stderr
	return cmd.Run()
}

// inspect reads from the binary itself all that its packages will say of it.
func inspect(s system, name string) (b binary, err error) {
	b.system = s
	if b.data, err = os.ReadFile(name); err != nil {
		return b, err
	}
	info, err := buildinfo.Read(bytes.NewReader(b.data))
	if err != nil {
		return b, err
	}
	if b.version, err = versionOf(info.Main.Version); err != nil {
		return b, err
	}
	b.platform, err = platformOf(s, b.data)
	return b, err
}
