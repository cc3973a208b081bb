# Builds the release archives, with every language, on one machine: goreleaser release --clean
# It needs zig on PATH, which compiles the C of tree-sitter for each system.
version: 2
project_name: cardscan

env:
  - CGO_ENABLED=1

builds:
  - &build
    id: linux
    main: ./cmd/cardscan
    goos: [linux]
    goarch: [amd64, arm64]
    env:
      # With musl the binary is static, so it runs on any distribution.
      - CC=zig cc -target {{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}-linux-musl
    flags: [-trimpath, -buildvcs=true] # "cardscan version" prints the tag that the go command stamps
    tags: [netgo, osusergo]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

  - <<: *build
    id: darwin
    goos: [darwin]
    env:
      - CC=zig cc -target {{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}-macos
    tags: []
    hooks:
      pre: .ci/macos-stubs dist/stubs-{{ .Arch }}
    ldflags: # zig finds frameworks only by a full path
      - -s -w -extldflags "-L{{ .Env.PWD }}/dist/stubs-{{ .Arch }} -F{{ .Env.PWD }}/dist/stubs-{{ .Arch }}"

  - <<: *build
    id: windows
    goos: [windows]
    env:
      - CC=zig cc -target {{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}-windows-gnu
    tags: []

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README*, LICENSE*, docs/*]

checksum:
  name_template: checksums.txt

release:
  disable: true # archives only: the project has no public home to publish them to
