package main

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/testdata/cardtest"
)

// world is a model of a repository with agents in it. It knows by itself which cards differ from their pins.
type world struct {
	random  *rand.Rand
	areas   []*area
	agents  []*agent
	pinHome pinHome // where the config says that pins are
	names   int     // how many have been given out
}

// area is a folder at the top, which may be a submodule.
type area struct {
	dir       string
	submodule bool
}

// pinHome is a folder for pins: at the top, or in an area.
type pinHome struct {
	area   *area
	folder string
}

type agent struct {
	id      string // its name and endpoint, which never change
	inCode  bool
	version int

	area     *area
	folder   string
	hidden   bool  // its file has a name that no scan looks for
	excluded bool  // by the config
	target   *area // where its content is, if its file is a link
	deleted  bool

	pin *agentPin // nil if it has none
}

type agentPin struct {
	home    pinHome
	folder  string // the agent's folder that the pin is named after
	version int
}

func (h pinHome) dir() string {
	if h.area == nil {
		return h.folder
	}
	return h.area.dir + "/" + h.folder
}

func (a *agent) fileName() string {
	if a.inCode {
		return "main.go"
	}
	return "agent-card.json"
}

func (a *agent) path() string {
	name := a.fileName()
	if a.hidden {
		name += ".old"
	}
	return path.Join(a.area.dir, a.folder, name)
}

const goCard = `package main

import "github.com/a2aproject/a2a-go/v2/a2a"

var card = a2a.AgentCard{
	Name:        %[1]q,
	Description: "Lists ferry crossings, in edition %[2]d.",
	Version:     "2.0.0",
	SupportedInterfaces: []*a2a.AgentInterface{
		{URL: "https://%[1]s.example.com/a2a", ProtocolBinding: "JSONRPC", ProtocolVersion: "1.0"},
	},
	Capabilities:       a2a.AgentCapabilities{Streaming: true},
	DefaultInputModes:  []string{"text/plain"},
	DefaultOutputModes: []string{"text/plain"},
	Skills: []a2a.AgentSkill{{ID: "sail", Name: "Sail", Description: "Lists sailings.", Tags: []string{"ferry"}}},
}
`

func (a *agent) content(version int) []byte {
	if a.inCode {
		return fmt.Appendf(nil, goCard, a.id, version)
	}
	description := fmt.Sprintf("/description=Lists ferry crossings, in edition %d.", version)
	return cardtest.Card("/name="+a.id, "URL=https://"+a.id+".example.com/a2a", description)
}

// pinFile gives the path and content of the agent's pin.
func (a *agent) pinFile() (string, []byte) {
	file := a.fileName()
	anchor := ""
	ending := ".json"
	if a.inCode {
		anchor = "#card"
		ending = ".main.go.card.json"
	}
	card := card.Read(file, a.content(a.pin.version), nil).Cards[0]
	id := path.Join(a.area.dir, a.pin.folder, file) + anchor
	data, _ := rules.EncodePin(card, id, fmt.Sprint("edition ", a.pin.version))
	return path.Join(a.pin.home.dir(), a.pin.folder+ending), data
}

// files gives what the work tree holds: content by path, and the target of each link.
func (w *world) files() (content map[string][]byte, links map[string]string) {
	content = map[string][]byte{}
	links = map[string]string{}
	excluded := []string{"nothing"}
	for _, area := range w.areas {
		content[area.dir+"/README"] = []byte("Agents live here.\n")
	}
	for _, a := range w.agents {
		if a.pin != nil {
			name, data := a.pinFile()
			content[name] = data
		}
		if a.excluded {
			excluded = append(excluded, path.Dir(a.path()))
		}
		switch {
		case a.deleted:
		case a.target != nil:
			target := path.Join(a.target.dir, "data", a.id+".txt")
			content[target] = a.content(a.version)
			links[a.path()] = "../../" + target
		default:
			content[a.path()] = a.content(a.version)
		}
	}
	const config = "code: true\npins: {pin: \"%s/{name}.json\"}\nexclude: [%s]\n"
	content[".cardlint.yaml"] = fmt.Appendf(nil, config, w.pinHome.dir(), strings.Join(excluded, ", "))
	return content, links
}

// isScanned reports whether a full scan checks the card. A pin leads it to a card in code, even an excluded one.
func (w *world) isScanned(a *agent) bool {
	return !a.deleted && !a.hidden && (!a.excluded || a.inCode && w.pinIsInPlace(a))
}

func (w *world) pinIsInPlace(a *agent) bool {
	return a.pin != nil && a.pin.home == w.pinHome && a.pin.folder == a.folder
}

// isPinned reports whether a scan leads from the agent's card to a pin.
func (w *world) isPinned(a *agent) bool { return w.isScanned(a) && w.pinIsInPlace(a) }

func (w *world) differsFromPin(a *agent) bool { return w.isPinned(a) && a.pin.version != a.version }

func (w *world) repin(a *agent) { a.pin = &agentPin{w.pinHome, a.folder, a.version} }

func (w *world) newName(kind string) string {
	w.names++
	return fmt.Sprint(kind, w.names)
}

func (w *world) anyArea() *area { return w.areas[w.random.IntN(len(w.areas))] }

func (w *world) sometimes() bool { return w.random.IntN(3) == 0 }

func (w *world) addAgent() *agent {
	a := &agent{id: w.newName("agent"), inCode: w.sometimes(), version: 1, area: w.anyArea(), folder: w.newName("f")}
	if w.random.IntN(5) > 0 {
		w.repin(a)
	}
	w.agents = append(w.agents, a)
	return a
}

func (w *world) anyAgent() *agent {
	live := slices.DeleteFunc(slices.Clone(w.agents), func(a *agent) bool { return a.deleted })
	if len(live) < 3 {
		return w.addAgent()
	}
	return live[w.random.IntN(len(live))]
}

// edits are what a change may do. Each gets an agent to do it to.
var edits = []struct {
	name  string
	apply func(w *world, a *agent)
}{
	{"add an agent", func(w *world, _ *agent) { w.addAgent() }},
	{"edit", func(_ *world, a *agent) { a.version++ }},
	{"edit and pin", func(w *world, a *agent) {
		a.version++
		w.repin(a)
	}},
	{"delete the pin", func(_ *world, a *agent) { a.pin = nil }},
	{"delete the card", func(_ *world, a *agent) { a.deleted = true }},
	{"delete both", func(_ *world, a *agent) {
		a.deleted = true
		a.pin = nil
	}},
	{"move to another area", func(w *world, a *agent) { a.area = w.anyArea() }},
	{"move away from the pin", func(w *world, a *agent) { a.folder = w.newName("f") }},
	{"move with the pin", func(w *world, a *agent) {
		a.folder = w.newName("f")
		if a.pin != nil {
			a.pin.folder = a.folder
		}
	}},
	{"rename out of the scans", func(_ *world, a *agent) { a.hidden = true }},
	{"exclude", func(_ *world, a *agent) { a.excluded = true }},
	{"link", func(w *world, a *agent) { a.target = w.anyArea() }},
	{"unlink", func(_ *world, a *agent) { a.target = nil }},
	{"move its area", func(w *world, a *agent) { a.area.dir = w.newName("area") }},
	{"swap folder and submodule", func(_ *world, a *agent) { a.area.submodule = !a.area.submodule }},
	{"move the pins' folder", func(w *world, a *agent) {
		w.pinHome = pinHome{folder: w.newName("pins")}
		if w.random.IntN(2) == 0 {
			w.pinHome.area = a.area
		}
		pinsFollow := !w.sometimes()
		for _, other := range w.agents {
			if other.pin != nil && pinsFollow {
				other.pin.home = w.pinHome
			}
		}
	}},
}

// repair brings every card back into the scans, and pins again those that have a pin.
func (w *world) repair() {
	w.agents = slices.DeleteFunc(w.agents, func(a *agent) bool { return a.deleted })
	for _, a := range w.agents {
		a.hidden = false
		a.excluded = false
		if a.pin != nil {
			w.repin(a)
		}
	}
}
