package setup

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"cardscan/rules/safetext"
	"cardscan/scanner/internal/config"
)

// Additions lists what a configuration lacks for the cards that were found.
func (inv *Inventory) Additions(c *config.Config) []config.Addition {
	var additions []config.Addition
	add := func(key, comment string, items, inForce []string) {
		if len(items) > 0 {
			additions = append(additions, config.Addition{Key: key, Comment: comment, Items: items, InForce: inForce})
		}
	}
	include, exclude, code := c.Lists()
	globs, exceptions := coverWithExceptions(inv.strays, inv.otherJSON)
	add("include", "Where the cards are: the usual names, then those found by their content.", globs, include)
	add("exclude", "What scans leave out, such as other JSON files among the cards.", exceptions, exclude)

	if c.Code == config.CodeOn {
		add("code", "Where the cards in source code and YAML are.", cover(inv.unsearched(c), inv.Unread), code)
	}

	if len(inv.clients) > 0 && len(inv.Unread) == 0 && !c.SetsClients() {
		additions = append(additions, config.Addition{
			Key: "clients", Items: inv.clients, OneLine: true,
			Comment: "These official clients can call every card. A change that loses one of them blocks.",
		})
	}
	return additions
}

// unsearched lists the source files with a card that the globs of code leave out.
func (inv *Inventory) unsearched(c *config.Config) []string {
	return slices.DeleteFunc(slices.Clone(inv.code), func(file string) bool { return c.SearchesCode(file, inv.isProject) })
}

// Draft writes a new configuration, with the additions that the default one needs.
func (inv *Inventory) Draft(additions []config.Addition) []byte {
	const heading = `# cardscan's settings. Every key is optional; "cardscan rules" lists the rules.`
	sections := []string{heading + "\nversion: 1\n"}
	for _, addition := range additions {
		sections = append(sections, addition.String())
	}
	if inv.hasOlderJSON { // a card in code is judged by its own generation
		const protocol = "# The oldest A2A generation that a card may be.\nprotocol: %q\n"
		sections = append(sections, fmt.Sprintf(protocol, inv.oldest))
	}
	sections = append(sections, inv.pinsSection(), inv.rulesSection(), inv.hostsSection())
	return []byte(strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n"))
}

// pinsSection gives each card a pin of its own, and parts no card from the pin that it has.
func (inv *Inventory) pinsSection() string {
	var keepers, movers, neutral []string // with respect to the pattern that can collide
	for pin, cards := range inv.sharers {
		for _, card := range cards {
			switch {
			case inv.pinOwners[pin] == card && !strings.HasSuffix(pin, ".pin.json"):
				keepers = append(keepers, card)
			case len(cards) > 1:
				movers = append(movers, card)
			default:
				neutral = append(neutral, card)
			}
		}
	}
	if len(movers) == 0 {
		return ""
	}
	text := "# Where each card's pin is. The default would give two cards one pin.\npins:\n"
	kept := cover(keepers, slices.Concat(movers, neutral))
	if moved := cover(movers, keepers); len(moved)+1 < len(kept) {
		text += pinsEntry(moved, config.UniquePin, "these would share a pin")
		kept = []string{config.NamedPinCards}
	}
	if len(kept) > 0 {
		text += pinsEntry(kept, config.NamedPin, "these keep the pins that they have")
	}
	return text + fmt.Sprintf("  - cards: \"**\"\n    pin: %q\n", config.UniquePin)
}

func pinsEntry(cards []string, pin, comment string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "  - cards: # %s\n", comment)
	for _, glob := range cards {
		fmt.Fprintf(&text, "      - %q\n", glob)
	}
	fmt.Fprintf(&text, "    pin: %q\n", pin)
	return text.String()
}

func (inv *Inventory) rulesSection() string {
	levels := ""
	if !inv.signed {
		levels += "  unsigned: LOW # no card is signed yet\n"
	}
	if inv.pinned {
		levels += "  unpinned: HIGH # every card needs a pin\n"
	}
	if levels == "" {
		return ""
	}
	return "# HIGH blocks, MED is reported, LOW is silent.\nrules:\n" + levels
}

func (inv *Inventory) hostsSection() string {
	const mostShown = 8
	hosts := slices.Sorted(maps.Keys(inv.privateHosts))
	if len(hosts) == 0 {
		return ""
	}
	var quoted []string
	for _, host := range hosts[:min(len(hosts), mostShown)] {
		quoted = append(quoted, safetext.Quote(host))
	}
	return "# Some cards point at private addresses. If that is on purpose:\n" +
		"# allow-hosts: [" + strings.Join(quoted, ", ") + "]\n"
}

// Missed returns a file with a card that scans under the configuration would not find, or "".
func (inv *Inventory) Missed(c *config.Config) string {
	for _, file := range slices.Concat(inv.included, inv.strays) {
		if !c.Includes(file) {
			return file
		}
	}
	if missed := inv.unsearched(c); len(missed) > 0 {
		return missed[0]
	}
	return ""
}
