package config

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"cardscan/rules/safetext"
)

// maxFiles is the most files that one configuration may extend.
const maxFiles = 64

// Parse reads a configuration that extends no file.
func Parse(name string, data []byte) (*Config, error) { return Load(name, data, nil) }

// Load reads a configuration. read gives the files that it extends, by their path from the root. An error is an Error.
func Load(name string, data []byte, read func(path string) ([]byte, error)) (*Config, error) {
	l := loader{parser: parser{config: defaults()}, read: read}
	l.add([]string{name}, data)
	for _, doc := range l.documents { // first, because any file may name a custom rule of any other
		l.file = doc.file
		l.listAt(doc.root, "custom", l.customRule)
	}
	for _, doc := range l.documents {
		l.file = doc.file
		l.mapping(doc.root, l.topFields())
	}
	if l.err != nil {
		return nil, l.err
	}
	l.config.buildIndexes()
	return l.config, nil
}

// loader collects the files of one configuration.
type loader struct {
	parser
	read      func(path string) ([]byte, error)
	documents []document // each after those that it extends
}

type document struct {
	file string
	root *yaml.Node
}

// add takes in the last file of a chain in which each extends the next.
func (l *loader) add(chain []string, data []byte) {
	file := chain[len(chain)-1]
	l.file = file
	root := l.decode(data)
	l.listAt(root, "extends", func(item *yaml.Node) {
		l.extend(chain, item)
		l.file = file
	})
	l.documents = append(l.documents, document{file, root})
}

func (l *loader) extend(chain []string, item *yaml.Node) {
	if strings.Contains(item.Value, "://") {
		l.fail(item, "extends takes files under the root, not URLs; copy the file into the repository")
	}
	file := l.path(item)
	chain = append(slices.Clone(chain), file)
	switch first := slices.Index(chain, file); {
	case l.err != nil:
	case l.read == nil:
		l.fail(item, "extends needs a root to read %s from", safetext.Quote(file))
	case first < len(chain)-1:
		l.fail(item, "a cycle of extends: %s", safetext.Printable(strings.Join(chain[first:], " extends ")))
	case slices.Contains(l.config.Files, file): // reached by two routes, it counts once
	case len(l.config.Files) == maxFiles:
		l.fail(item, "past the limit of %d extended files", maxFiles)
	default:
		data, err := l.read(file)
		if err != nil {
			l.err = Error{File: l.file, Line: item.Line, Message: whyUnread(file, err), Err: err}
			return
		}
		l.config.Files = append(l.config.Files, file)
		l.add(chain, data)
	}
}

func whyUnread(file string, err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "the extended file " + safetext.Quote(file) + " is missing; " +
			"its path starts at the root, and a git hook sees only the files that are staged or committed"
	}
	return "the extended file " + safetext.Quote(file) + " cannot be read: " + safetext.Printable(err.Error())
}

// decode returns the one YAML document of a file, or null.
func (p *parser) decode(data []byte) *yaml.Node {
	root := null()
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for count := 0; p.err == nil; count++ {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			p.err = syntaxError(p.file, string(data), err)
		case count == 0:
			root = doc.Content[0]
		case !isNull(doc.Content[0]):
			p.fail(&doc, "a second YAML document; put all settings in one")
		}
	}
	return null()
}

func syntaxError(file, text string, err error) Error {
	line := 1
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, found := strings.CutPrefix(message, "line "); found {
		var number string
		number, message, _ = strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
	}
	switch {
	case strings.Contains(text, "\n<<<<<<< ") || strings.HasPrefix(text, "<<<<<<< "):
		message += " (the file has git's conflict markers)"
	case strings.Contains(message, "alphabetic or numeric") || strings.Contains(message, "unknown anchor"):
		message += " (put a glob that starts with * in quotes)"
	case strings.Contains(message, "unknown escape"):
		message += " (put a value that has a backslash in single quotes)"
	case indentsWithTabs(text):
		message += " (indent with spaces, not tabs)"
	case strings.Contains(text, "\u00a0"):
		message += " (the file has a no-break space)"
	case strings.Contains(text, "```"):
		message += " (remove the Markdown fence)"
	case strings.Contains(message, "expected ',' or"):
		message += " (inside [ ] or { }, put a value that has brackets or braces in quotes)"
	}
	return Error{File: file, Line: line, Message: "not valid YAML: " + safetext.Printable(message)}
}

func indentsWithTabs(text string) bool {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimLeft(line, "\uFEFF -"), "\t") {
			return true
		}
	}
	return false
}
