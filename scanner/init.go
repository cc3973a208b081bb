package scanner

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"cardscan/rules"
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/reader"
	"cardscan/scanner/internal/source"
)

// Init writes a .cardlint.yaml that fits the cards under the root, and prints the verdict and the next step on log.
// It never overwrites one.
func Init(options Options, log io.Writer) error {
	return logged(Options{Dir: options.Dir, AllowEmpty: true}, log, initialize)
}

func initialize(ctx context.Context, s *Session, out *journal) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	disk := s.disk(ctx)
	if exists, err := source.Exists(disk, config.Name); exists || err != nil {
		return cmp.Or(err, fmt.Errorf("%s is already there; edit it, or delete it and run init again", s.paths.Show(config.Name)))
	}
	p, err := s.loadPolicy(ctx, disk, configOnly)
	if err != nil {
		return err
	}
	found, err := newSnapshot(ctx, disk, p, codeOff).survey()
	if err != nil {
		return err
	}
	if err := disk.Write(config.Name, []byte(found.config())); err != nil {
		return s.fileError(config.Name, err)
	}
	result, err := s.Scan(ctx, s.paths.Root)
	if err != nil {
		return err
	}
	out.say("wrote %s", s.Local(config.Name))
	out.say("%s: %d findings in %d cards", result.Verdict, len(result.Findings), len(result.Cards))
	switch {
	case len(result.Cards) == 0:
		out.say(`next: make a card with "cardscan new", or add your cards' names to include`)
	case result.Verdict == Pass:
		out.say(`next: "cardscan pin" records the cards as reviewed, and "cardscan install" adds the git hook`)
	default:
		out.say(`next: "cardscan" lists the findings, "cardscan fix" mends some and "cardscan baseline" accepts the rest; then "cardscan install" adds the git hook`)
	}
	return nil
}

// survey is what init learns from the JSON files under the root.
type survey struct {
	strays, others []string // cards under other names, and JSON files that are no cards
	oldest         string
	signed         bool
	collides       bool              // two cards would share a pin
	owners         map[string]string // of each pin that is there, by its path
	localHosts     map[string]bool
}

func (w *snapshot) survey() (*survey, error) {
	files, err := w.documents.all()
	if err != nil {
		return nil, err
	}
	s, pins := &survey{oldest: "1.0", owners: map[string]string{}, localHosts: map[string]bool{}}, map[string]bool{}
	for _, file := range files {
		if w.policy.Config.Excludes(file.Path) {
			continue
		}
		card, err := reader.JSON(w.files, file.Path)
		if err != nil {
			return nil, err
		}
		switch usual := w.policy.IsCard(file.Path); {
		case card == nil:
			continue
		case !usual && !card.IsCard():
			s.others = append(s.others, file.Path)
			continue
		case !usual:
			s.strays = append(s.strays, file.Path)
		}
		pin, _ := w.policy.Config.PinFor(file.Path)
		pinned, err := w.pins.Read(pin)
		if err != nil {
			return nil, err
		}
		if pinned != nil && pinned.Digest != "" && (s.owners[pin] == "" || pinned.CardPath == file.Path || pinned.CardPath == "" && pinned.Digest == card.Digest()) {
			s.owners[pin] = file.Path
		}
		s.collides, s.signed, pins[pin] = s.collides || pins[pin], s.signed || card.Signed(), true
		kept := false // for old clients, beside a newer card
		if path.Base(file.Path) == "agent.json" {
			kept, _ = source.Exists(w.files, config.TwinOf(file.Path))
		}
		if generation := card.Generation(); strings.HasPrefix(generation, "0.") && !kept {
			s.oldest = min(s.oldest, generation)
		}
		for _, host := range card.PrivateHosts() {
			s.localHosts[host] = true
		}
	}
	return s, nil
}

// globs covers the stray cards with the widest patterns that take in no other JSON file.
func (s *survey) globs() []string {
	foreignNames, foreignFolders := map[string]bool{}, map[string]bool{}
	for _, other := range s.others {
		foreignNames[strings.ToLower(path.Base(other))], foreignFolders[strings.ToLower(path.Dir(other))] = true, true
	}
	inFolder := map[string]int{}
	for _, stray := range s.strays {
		inFolder[path.Dir(stray)]++
	}
	globs := map[string]bool{}
	for _, stray := range s.strays {
		dir, name := path.Dir(stray), path.Base(stray)
		lower := strings.ToLower(name)
		switch {
		case inFolder[dir] > 1 && dir != "." && !foreignFolders[strings.ToLower(dir)]:
			globs[config.Literal(dir)+"/*.json"] = true
		case !foreignNames[lower] && (strings.Contains(lower, "agent") || strings.Contains(lower, "card")):
			globs["**/"+config.Literal(name)] = true
		default:
			globs[config.Literal(stray)] = true
		}
	}
	return slices.Sorted(maps.Keys(globs))
}

func (s *survey) config() string {
	var text strings.Builder
	line := func(parts ...string) { text.WriteString(strings.Join(parts, "") + "\n") }
	quoted := func(value string) string { return strconv.Quote(strings.ToValidUTF8(value, "?")) }

	line(`# cardscan's settings. Every key is optional; "cardscan rules" lists the rules.`)
	line("version: 1")
	if len(s.strays) > 0 {
		line("\n# Where the cards are: the usual names, then those found by their content.\ninclude:")
		for _, glob := range append(config.DefaultInclude(), s.globs()...) {
			line("  - ", quoted(glob))
		}
	}
	line("\n# The oldest A2A generation that a card may be.\nprotocol: ", quoted(s.oldest))
	if s.collides {
		line("\n# Where each card's pin is. The default would give two cards one pin.\npins:")
		var kept []string
		for pin, owner := range s.owners {
			if !strings.HasSuffix(pin, ".pin.json") {
				kept = append(kept, "      - "+quoted(config.Literal(owner)))
			}
		}
		if slices.Sort(kept); len(kept) > 0 {
			line("  - cards: # these keep the pins that they have\n", strings.Join(kept, "\n"), "\n    pin: ", quoted(config.NamedPin))
		}
		line("  - cards: \"**\"\n    pin: ", quoted(config.UniquePin))
	}
	pinned := len(s.owners) > 0
	if !s.signed || pinned {
		line("\n# HIGH blocks, MED is reported, LOW is silent.\nrules:")
	}
	if !s.signed {
		line("  unsigned: LOW # no card is signed yet")
	}
	if pinned {
		line("  unpinned: HIGH # every card needs a pin")
	}
	if hosts := slices.Sorted(maps.Keys(s.localHosts)); len(hosts) > 0 {
		hosts = hosts[:min(len(hosts), 8)]
		for i, host := range hosts {
			hosts[i] = rules.Quote(host)
		}
		line("\n# Some cards point at private addresses. If that is on purpose:")
		line("# allow-hosts: [", strings.Join(hosts, ", "), "]")
	}
	return text.String()
}
