package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"cardscan/rules"
)

// pinPattern says where the pins of some cards are.
type pinPattern struct {
	cards    Globs
	template string
	glob     string // matches whatever the template gives
}

var placeholders = []string{"{name}", "{dir}", "{stem}"}

func newPinPattern(cards Globs, template string) pinPattern {
	glob := Literal(template)
	for _, swap := range [...][2]string{{`\{name\}`, "*"}, {`\{stem\}`, "*"}, {`\{dir\}/`, "**/"}, {`\{dir\}`, "**/*"}} {
		glob = strings.ReplaceAll(glob, swap[0], swap[1])
	}
	return pinPattern{cards, template, glob}
}

func cleanTemplate(template string) (string, error) {
	rest := template
	for _, known := range placeholders {
		rest = strings.ReplaceAll(rest, known, "")
	}
	if open := strings.IndexAny(rest, "{}"); open >= 0 {
		unknown := rest[open : open+1+strings.IndexByte(rest[open+1:], '}')+1]
		return "", fmt.Errorf("has the unknown placeholder %s; %s", rules.Quote(unknown), rules.Suggest(unknown, placeholders))
	}
	if strings.Contains(template, "}/..") {
		return "", errors.New("could leave the root")
	}
	return cleanPath(template)
}

// PinFor is where a card's pin is, or "" if it can have none. unique reports whether no other card of that pattern has the same.
func (c *Config) PinFor(card string) (pin string, unique bool) {
	if strings.HasPrefix(card, "../") {
		return "", true
	}
	for _, p := range c.pins {
		if !p.cards.Cover(card) {
			continue
		}
		dir, file := path.Split(card)
		dir = strings.TrimSuffix(dir, "/")
		owner := dir
		if path.Base(owner) == ".well-known" {
			owner = strings.TrimSuffix(strings.TrimSuffix(owner, ".well-known"), "/")
		}
		values := map[string]string{"{name}": path.Base(cmp.Or(owner, "root")), "{dir}": dir, "{stem}": strings.TrimSuffix(file, ".json")}
		return path.Clean("./" + fill(p.template, values)), strings.Contains(p.template, "{dir}/") && strings.Contains(p.template, "{stem}")
	}
	return "", true
}

// fill goes through the template once, so that a folder named {stem} stays what it is.
func fill(template string, values map[string]string) string {
	var filled strings.Builder
	for {
		open, end := strings.IndexByte(template, '{'), strings.IndexByte(template, '}')+1
		if open < 0 {
			return filled.String() + template
		}
		filled.WriteString(template[:open])
		filled.WriteString(values[template[open:end]])
		template = template[end:]
	}
}

func (c *Config) pinGlobs() Globs {
	globs := make(Globs, len(c.pins))
	for i, p := range c.pins {
		globs[i] = p.glob
	}
	return globs
}

// MayBePin reports whether a file is where some card's pin would be.
func (c *Config) MayBePin(file string) bool {
	return slices.ContainsFunc(c.pins, func(p pinPattern) bool { return Globs{p.glob}.match(file) })
}

// PinFolders lists the fixed folders that the pin patterns start with.
func (c *Config) PinFolders() []string {
	var folders []string
	for _, p := range c.pins {
		fixed, _, _ := strings.Cut(p.template, "{")
		if dir, _ := path.Split(fixed); dir != "" {
			folders = append(folders, strings.TrimSuffix(dir, "/"))
		}
	}
	return folders
}
