version: 2
project_name: cardscan

builds:
  - main: ./cmd/cardscan
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true] # "cardscan version" prints the tag that the go command stamps
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README*, LICENSE*, docs/*.md]

checksum:
  name_template: checksums.txt

release:
  disable: true # archives only: the project has no public home to publish them to
