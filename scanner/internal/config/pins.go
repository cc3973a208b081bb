package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"cardscan/rules/card"
	"cardscan/rules/safetext"
)

// The default pin patterns. NamedPin is for NamedPinCards, and UniquePin gives every other card its own pin.
const (
	NamedPinCards = "agents/**/agent-card.json"
	NamedPin      = "pins/{name}.json"
	UniquePin     = "pins/{dir}/{stem}.pin.json"
)

// pinPattern says where the pins of some cards are.
type pinPattern struct {
	cards    Globs
	template string
}

func cleanTemplate(template string) (string, error) {
	// In one pass, as fill reads it: taking one placeholder out of "{di{name}r}" must not make another.
	rest := strings.NewReplacer("{name}", "", "{dir}", "", "{stem}", "").Replace(template)
	if open := strings.IndexAny(rest, "{}"); open >= 0 {
		unknown := rest[open : open+1+strings.IndexByte(rest[open+1:], '}')+1]
		advice := safetext.Suggest(unknown, []string{"{name}", "{dir}", "{stem}"})
		return "", fmt.Errorf("has the unknown placeholder %s; %s", safetext.Quote(unknown), advice)
	}
	if strings.Contains(template, "}/..") {
		return "", errors.New("could leave the root")
	}
	return cleanPath(template)
}

// extension is that of the template's own text, so a dot in a folder's name never counts as one.
func (p pinPattern) extension() string {
	return path.Ext(p.template[strings.LastIndexByte(p.template, '}')+1:])
}

// isUnique reports whether no two cards of the pattern can have the same pin.
func (p pinPattern) isUnique() bool {
	return strings.Contains(p.template, "{dir}/") && strings.Contains(p.template, "{stem}")
}

// glob matches whatever the template gives.
func (p pinPattern) glob() string {
	glob := Literal(p.template)
	glob = strings.ReplaceAll(glob, `\{name\}`, "*")
	glob = strings.ReplaceAll(glob, `\{stem\}`, "*")
	glob = strings.ReplaceAll(glob, `\{dir\}/`, "**/")
	return strings.ReplaceAll(glob, `\{dir\}`, "**/*")
}

// fill goes through the template once, so that a folder named {stem} stays what it is.
func (p pinPattern) fill(file, fileExtension string) string {
	dir, name := path.Split(file)
	dir = strings.TrimSuffix(dir, "/")
	owner := dir
	if path.Base(owner) == ".well-known" {
		owner = strings.TrimSuffix(strings.TrimSuffix(owner, ".well-known"), "/")
	}
	var filled strings.Builder
	filled.Grow(len(p.template) + len(file))
	for rest := p.template; ; {
		open := strings.IndexByte(rest, '{')
		if open < 0 {
			return path.Clean(strings.TrimLeft(filled.String()+rest, "/"))
		}
		end := strings.IndexByte(rest, '}') + 1
		filled.WriteString(rest[:open])
		switch rest[open:end] {
		case "{name}":
			filled.WriteString(path.Base(cmp.Or(owner, "root")))
		case "{dir}":
			filled.WriteString(dir)
		case "{stem}":
			filled.WriteString(strings.TrimSuffix(name, fileExtension))
		}
		rest = rest[end:]
	}
}

// aroundAnchor gives the parts of a pin's path before and after the anchor, for the cards in a source file.
func (p pinPattern) aroundAnchor(file string) (before, after string) {
	after = p.extension()
	return strings.TrimSuffix(p.fill(file, path.Ext(file)), after) + "." + path.Base(file) + ".", after
}

func (c *Config) pinPatternOf(file string) (pinPattern, bool) {
	i, found := c.index.pins.firstEntryFor(file)
	if !found || strings.HasPrefix(file, "../") {
		return pinPattern{}, false
	}
	return c.pins[i], true
}

// PinOf is where a card's pin is, or "" if it can have none. The anchor is "" for a JSON card.
// unique reports whether no other card of that pattern can have the same pin.
func (c *Config) PinOf(file, anchor string) (pin string, unique bool) {
	pattern, found := c.pinPatternOf(file)
	switch {
	case !found:
		return "", true
	case anchor == "":
		return pattern.fill(file, ".json"), pattern.isUnique()
	}
	before, after := pattern.aroundAnchor(file)
	return before + escapeAnchor(anchor) + after, pattern.isUnique()
}

// escapeAnchor writes as %XX what some file system refuses in a name. An anchor in YAML can be any text.
func escapeAnchor(anchor string) string {
	var escaped strings.Builder
	for _, b := range []byte(anchor) {
		if b < ' ' || strings.IndexByte(`%/\:*?"<>|`, b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// CodePins says how to find the pins of the cards in a source file. They are all in dir, which is "" for the root.
// anchorOf takes a name in dir, and gives the anchor of the card whose pin it is. It is nil if the file can have none.
func (c *Config) CodePins(file string) (dir string, anchorOf func(name string) (string, bool)) {
	pattern, found := c.pinPatternOf(file)
	if !found {
		return "", nil
	}
	before, after := pattern.aroundAnchor(file)
	dir, prefix := path.Split(before)
	return strings.TrimSuffix(dir, "/"), func(name string) (string, bool) {
		rest, hasPrefix := strings.CutPrefix(name, prefix)
		escaped, hasSuffix := strings.CutSuffix(rest, after)
		if !hasPrefix || !hasSuffix {
			return "", false
		}
		anchor, err := url.PathUnescape(escaped)
		return anchor, err == nil && anchor != "" && escapeAnchor(anchor) == escaped
	}
}

// pinGlobs match the pins of JSON cards, and those of cards in code.
func (c *Config) pinGlobs() (ofJSON, ofCode Globs) {
	for _, pattern := range c.pins {
		glob := pattern.glob()
		extension := Literal(pattern.extension())
		ofJSON = append(ofJSON, glob)
		ofCode = append(ofCode, strings.TrimSuffix(glob, extension)+".*.*.*"+extension)
	}
	return ofJSON, ofCode
}

// MayBePin reports whether a file is where the pin of some card, in JSON or in code, would be.
func (c *Config) MayBePin(file string) bool {
	return c.index.pinFiles.has(file, matches) || c.MayBeCodePin(file)
}

// MayBeCodePin reports whether a file is where the pin of some card in code would be.
func (c *Config) MayBeCodePin(file string) bool {
	return holdsSourceName(path.Base(file)) && c.index.codePinFiles.has(file, matches)
}

// holdsSourceName reports whether a name has a source file's extension before one of its dots.
func holdsSourceName(name string) bool {
	for {
		name = strings.TrimSuffix(name, path.Ext(name))
		if !strings.Contains(name, ".") {
			return false
		}
		if language := card.LanguageOf(name); language != "" && language != "json" {
			return true
		}
	}
}

// PinFolders lists the fixed folders that the pin patterns start with, each once.
func (c *Config) PinFolders() []string {
	var folders []string
	for _, pattern := range c.pins {
		fixed, _, _ := strings.Cut(pattern.template, "{")
		if dir, _ := path.Split(fixed); dir != "" {
			folders = append(folders, strings.TrimSuffix(dir, "/"))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// PinsLieAnywhere reports whether some pin pattern starts with no fixed folder.
func (c *Config) PinsLieAnywhere() bool {
	return slices.ContainsFunc(c.pins, func(pattern pinPattern) bool {
		fixed, _, _ := strings.Cut(pattern.template, "{")
		return !strings.Contains(fixed, "/")
	})
}
