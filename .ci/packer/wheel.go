package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
	"time"
)

// fixedTime is that of every file in a package, so that the same binary always gives the same package.
var fixedTime = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// wheel holds the binary as a script. pip puts it straight into the environment's bin folder, so no Python starts.
func wheel(b binary, readme []byte) (file, error) {
	stem := "cardscan-" + b.version.python
	info := stem + ".dist-info/"
	metadata := fmt.Sprintf("Metadata-Version: 2.1\nName: cardscan\nVersion: %s\nSummary: %s\n"+
		"Description-Content-Type: text/markdown\n\n%s", b.version.python, summary, readme)
	about := "Wheel-Version: 1.0\nGenerator: cardscan\nRoot-Is-Purelib: false\n"
	for _, tag := range b.tags {
		about += "Tag: py3-none-" + tag + "\n"
	}
	files := []file{
		{name: stem + ".data/scripts/" + b.program(), data: b.data, executable: true},
		{name: info + "METADATA", data: []byte(metadata)},
		{name: info + "WHEEL", data: []byte(about)},
	}
	var record []byte
	for _, f := range files {
		sum := sha256.Sum256(f.data)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.data))
	}
	data, err := zipOf(append(files, file{name: info + "RECORD", data: fmt.Appendf(record, "%sRECORD,,\n", info)}))
	return file{name: stem + "-py3-none-" + strings.Join(b.tags, ".") + ".whl", data: data}, err
}

func zipOf(files []file) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: fixedTime}
		header.SetMode(f.mode())
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
