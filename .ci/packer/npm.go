package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"
)

//go:embed launcher.js
var launcher []byte

// manifest is a package.json. It has no scripts, so it installs the same with --ignore-scripts.
type manifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	Bin         map[string]string `json:"bin,omitempty"`
	Optional    map[string]string `json:"optionalDependencies,omitempty"`
	OS          []string          `json:"os,omitempty"`
	CPU         []string          `json:"cpu,omitempty"`
	Libc        []string          `json:"libc,omitempty"`
	Unplugged   bool              `json:"preferUnplugged,omitempty"` // Yarn cannot run a binary from inside a zip
}

// inNode gives Node's names for the system and the processor.
func (s system) inNode() (os, cpu string) {
	return strings.Replace(s.os, "windows", "win32", 1), strings.Replace(s.arch, "amd64", "x64", 1)
}

// npmName is in a scope, so that whoever publishes has one name to guard for all systems.
func (s system) npmName() string {
	os, cpu := s.inNode()
	return "@cardscan/" + os + "-" + cpu
}

// npmLauncher is the package that users ask for. npm installs only the optional package that fits the machine.
func npmLauncher(binaries []binary, readme []byte) (file, error) {
	const script = "bin/cardscan.js"
	m := manifest{
		Name: "cardscan", Version: binaries[0].version.npm, Description: summary,
		Bin: map[string]string{"cardscan": script}, Optional: map[string]string{},
	}
	for _, b := range binaries {
		m.Optional[b.npmName()] = b.version.npm
	}
	return tarball(m, file{name: script, data: launcher, executable: true}, file{name: "README.md", data: readme})
}

func npmBinary(b binary) (file, error) {
	os, cpu := b.inNode()
	m := manifest{
		Name: b.npmName(), Version: b.version.npm, Description: "The binary of cardscan for " + b.String() + ".",
		OS: []string{os}, CPU: []string{cpu}, Libc: strings.Fields(b.libc), Unplugged: true,
	}
	return tarball(m, file{name: "bin/" + b.program(), data: b.data, executable: true})
}

// tarball has the name and the layout that "npm pack" would give it.
func tarball(m manifest, files ...file) (file, error) {
	text, err := json.MarshalIndent(m, "", "  ")
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, f := range append([]file{{name: "package.json", data: text}}, files...) {
		headerErr := archive.WriteHeader(&tar.Header{
			Name: "package/" + f.name, Size: int64(len(f.data)), Mode: int64(f.mode()), ModTime: fixedTime,
		})
		_, dataErr := archive.Write(f.data)
		err = errors.Join(err, headerErr, dataErr)
	}
	err = errors.Join(err, archive.Close(), compressed.Close())
	name := strings.NewReplacer("@", "", "/", "-").Replace(m.Name)
	return file{name: name + "-" + m.Version + ".tgz", data: out.Bytes()}, err
}
