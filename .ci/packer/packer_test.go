package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"debug/elf"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSystemsAreThoseOfTheArchives(t *testing.T) {
	var config struct {
		Builds []struct{ Goos, Goarch []string }
	}
	if err := yaml.Unmarshal(must(os.ReadFile("../../.goreleaser.yaml")), &config); err != nil {
		t.Fatal(err)
	}
	var want []system
	for _, b := range config.Builds {
		for _, arch := range b.Goarch {
			want = append(want, system{b.Goos[0], arch})
		}
	}
	if !slices.Equal(systems, want) {
		t.Errorf("got %v, want %v", systems, want)
	}
}

func TestVersions(t *testing.T) {
	for stamp, want := range map[string]version{
		"v1.2.3":        {"1.2.3", "1.2.3"},
		"v1.2.3+dirty":  {"1.2.3", "1.2.3"},
		"v1.2.3-rc.1":   {"1.2.3-rc.1", "1.2.3rc1"},
		"v1.2.3-beta2":  {"1.2.3-beta2", "1.2.3b2"},
		"v1.2.3-monday": {},
		"(devel)":       {"0.0.0-dev.0", "0.0.0.dev0"},

		"v1.2.4-0.20260102030405-abcdefabcdef+dirty": {"1.2.4-dev.20260102030405", "1.2.4.dev20260102030405"},
	} {
		if got, err := versionOf(stamp); got != want || (err != nil) != (want == version{}) {
			t.Errorf("%s: got %v, %v", stamp, got, err)
		}
	}
}

func TestLinuxTagsSayWhatTheBinaryNeeds(t *testing.T) {
	for _, c := range []struct{ libraries, versions, want string }{
		{"", "", "{[manylinux2014_x86_64 manylinux_2_17_x86_64 musllinux_1_1_x86_64] }"},
		{"libc.so.6", "GLIBC_2.2.5 GLIBC_2.34 GLIBC_2.4", "{[manylinux_2_34_x86_64] glibc}"},
		{"libc.musl-x86_64.so.1", "", "{[musllinux_1_2_x86_64] musl}"},
		{"libc.so.6 libasan.so.8", "GLIBC_2.34", "{[linux_x86_64] }"},
	} {
		var symbols []elf.ImportedSymbol
		for version := range strings.FieldsSeq(c.versions) {
			symbols = append(symbols, elf.ImportedSymbol{Version: version})
		}
		if got := fmt.Sprint(linuxNeeds("x86_64", strings.Fields(c.libraries), symbols)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.libraries, got, c.want)
		}
	}
}

var forWindows = binary{system{"windows", "amd64"}, platform{tags: []string{"win_amd64"}},
	version{"1.0.0-rc.1", "1.0.0rc1"}, []byte("program")}

func TestAWheelRecordsEachOfItsFiles(t *testing.T) {
	w := must(wheel(forWindows, nil))
	archive := must(zip.NewReader(bytes.NewReader(w.data), int64(len(w.data))))
	const record = "cardscan-1.0.0rc1.dist-info/RECORD"
	want := ""
	for _, f := range archive.File[:len(archive.File)-1] {
		data := must(fs.ReadFile(archive, f.Name))
		sum := sha256.Sum256(data)
		want += fmt.Sprintf("%s,sha256=%s,%d\n", f.Name, base64.RawURLEncoding.EncodeToString(sum[:]), len(data))
	}
	if got := string(must(fs.ReadFile(archive, record))); got != want+record+",,\n" {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	program := must(fs.Stat(archive, "cardscan-1.0.0rc1.data/scripts/cardscan.exe"))
	if w.name != "cardscan-1.0.0rc1-py3-none-win_amd64.whl" || program.Mode() != 0o755 {
		t.Errorf("%s holds %v", w.name, program)
	}
}

func TestTheLauncherAsksForExactlyItsBinary(t *testing.T) {
	manifestOf := func(f file) (m manifest) {
		archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(f.data))))
		header := must(archive.Next())
		if err := json.Unmarshal(must(io.ReadAll(archive)), &m); err != nil || header.Name != "package/package.json" {
			t.Fatal(header.Name, err)
		}
		return m
	}
	asks, has := manifestOf(must(npmLauncher([]binary{forWindows}, nil))), manifestOf(must(npmBinary(forWindows)))
	if asks.Optional["@cardscan/win32-x64"] != "1.0.0-rc.1" ||
		fmt.Sprint(has.Name, " ", has.Version, has.OS, has.CPU) != "@cardscan/win32-x64 1.0.0-rc.1[win32] [x64]" {
		t.Errorf("%+v\n%+v", asks, has)
	}
}
