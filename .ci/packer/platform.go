package main

import (
	"bytes"
	"debug/elf"
	"debug/macho"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// platform is where a binary runs.
type platform struct {
	tags []string // a wheel's platform tags
	libc string   // the C library that it needs, as npm names it; "" for none
}

func platformOf(s system, data []byte) (platform, error) {
	switch s.os {
	case "linux":
		return linuxPlatform(s, data)
	case "darwin":
		return macPlatform(s, data)
	}
	return platform{tags: []string{"win_" + s.arch}}, nil
}

func linuxPlatform(s system, data []byte) (platform, error) {
	program, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return platform{}, err
	}
	libraries, err := program.ImportedLibraries()
	if err != nil {
		return platform{}, err
	}
	var symbols []elf.ImportedSymbol
	if len(libraries) > 0 {
		symbols, err = program.ImportedSymbols()
	}
	return linuxNeeds(s.cpu(), libraries, symbols), err
}

// inGlibc are the parts of glibc, which every system that takes a manylinux wheel has.
var inGlibc = []string{"libc", "libdl", "libm", "libpthread", "libresolv", "ld-linux-x86-64", "ld-linux-aarch64"}

func linuxNeeds(cpu string, libraries []string, symbols []elf.ImportedSymbol) platform {
	glibc := 17 // the oldest that has tags for both processors
	for _, symbol := range symbols {
		var minor int
		if _, err := fmt.Sscanf(symbol.Version, "GLIBC_2.%d", &minor); err == nil {
			glibc = max(glibc, minor)
		}
	}
	manylinux := fmt.Sprintf("manylinux_2_%d_%s", glibc, cpu)
	isOther := func(library string) bool {
		name, _, _ := strings.Cut(library, ".so.")
		return !slices.Contains(inGlibc, name)
	}
	switch {
	case len(libraries) == 0:
		return platform{tags: []string{"manylinux2014_" + cpu, manylinux, "musllinux_1_1_" + cpu}}
	case len(libraries) == 1 && strings.HasPrefix(libraries[0], "libc.musl-"):
		return platform{tags: []string{"musllinux_1_2_" + cpu}, libc: "musl"}
	case slices.ContainsFunc(libraries, isOther):
		return platform{tags: []string{"linux_" + cpu}} // it promises nothing
	}
	return platform{tags: []string{manylinux}, libc: "glibc"}
}

func macPlatform(s system, data []byte) (platform, error) {
	const buildVersion = 0x32 // the load command LC_BUILD_VERSION
	program, err := macho.NewFile(bytes.NewReader(data))
	if err != nil {
		return platform{}, err
	}
	for _, load := range program.Loads {
		if raw := load.Raw(); program.ByteOrder.Uint32(raw) == buildVersion {
			oldest := program.ByteOrder.Uint32(raw[12:]) // 16 bits of major version, then the minor and the patch
			major := (oldest + 0xffff) >> 16             // a tag has only whole versions, so round up
			cpu := strings.Replace(s.arch, "amd64", "x86_64", 1)
			return platform{tags: []string{fmt.Sprintf("macosx_%d_0_%s", major, cpu)}}, nil
		}
	}
	return platform{}, errors.New("the binary does not say which macOS it needs")
}
