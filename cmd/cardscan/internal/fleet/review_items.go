package fleet

import (
	"cmp"

	"cardscan/rules"
	"cardscan/scanner"
)

func agentItem(c scanner.AgentChange, local func(string) string) item {
	agent := cmp.Or(c.After, c.Before)
	i := item{name: nameOf(c), id: local(agent.ID)}
	if c.After != nil {
		i.lines = warningsOf(c)
	}
	if c.Before != nil && c.Before.ID != agent.ID {
		i.lines = append(i.lines, line{words: "moved from", values: []string{local(c.Before.ID)}})
	}
	if c.Before != nil && c.Before.Err != nil {
		i.lines = append(i.lines, line{words: "could not be read before:", values: []string{c.Before.Err.Error()}})
	}
	if agent.Err == nil && (c.Before == nil || c.After == nil || c.Before.Err != nil) {
		i.lines = append(i.lines, factsOf(agent)...)
	}
	i.lines = append(i.lines, pinLines(c)...) // before the changes, which may be cut
	for _, change := range c.Changes {
		i.lines = append(i.lines, line{words: change.Class + ":", values: []string{change.Text}})
	}
	for _, change := range c.PinChanges {
		i.lines = append(i.lines, line{words: "in the pin, " + change.Class + ":", values: []string{change.Text}})
	}
	return i
}

// nameOf falls back on the earlier name, for a card that is removed or cannot be read.
func nameOf(c scanner.AgentChange) string {
	if c.After != nil && (c.After.Err == nil || c.Before == nil) {
		return c.After.Name
	}
	return c.Before.Name
}

// warningsOf lists what a reviewer must not miss about an agent that is there after the change.
func warningsOf(c scanner.AgentChange) []line {
	var lines []line
	warn := func(words string, values ...string) {
		lines = append(lines, line{warning: true, words: words, values: values})
	}
	isNew := c.Before == nil || c.Before.Err != nil
	switch {
	case c.After.Err != nil:
		warn("The card cannot be read:", c.After.Err.Error())
	case !c.After.Anonymous || !isNew && c.Before.Anonymous:
	case len(c.After.Auth) > 0:
		warn("Authentication is optional: the card lets anyone in.")
	case isNew:
		warn("No authentication: the card lets anyone in.")
	default:
		warn("Authentication is removed: the card lets anyone in.")
	}
	if len(c.NewDomains) > 0 {
		warn("On a domain that no agent used before:", c.NewDomains...)
	}
	if c.Checked == "removed" {
		warn("The card is still there, but scans stop checking it.")
	}
	if c.Pin == "removed" {
		warn("The card has lost its pin.")
	}
	if c.After.Pin == rules.PinMismatch && c.After.Err == nil {
		warn("The card does not match its pin.")
	}
	return lines
}

func factsOf(agent *scanner.Agent) []line {
	return []line{
		listLine("endpoints:", agent.URLs, agent.Unknown.Hosts),
		listLine("authentication:", agent.Auth, agent.Unknown.Auth),
		listLine("skills:", agent.Skills, agent.Unknown.Skills),
	}
}

func listLine(words string, values []string, unknown bool) line {
	l := line{words: words, values: values}
	switch {
	case unknown && len(values) == 0:
		l.tail = "not known from the source"
	case unknown:
		l.tail = "(not wholly known from the source)"
	case len(values) == 0:
		l.tail = "none"
	}
	return l
}

// pinLines says what became of the pin, and gives its reason.
func pinLines(c scanner.AgentChange) []line {
	var state string
	switch {
	case c.After == nil && c.Pin == "removed":
		state = "removed too"
	case c.After == nil && (c.Before.Pin != rules.PinNone || c.Pin != ""):
		state = "left behind"
	case c.After == nil:
		return nil
	case c.Pin == "removed" && c.Before.ID != c.After.ID:
		state = "not moved with the card"
	case c.Pin != "":
		state = c.Pin
	case c.After.Pin == rules.PinNone:
		state = "none"
	case c.Before.ID != c.After.ID:
		state = "moved with the card"
	default:
		state = "not changed"
	}
	l := line{words: "pin: " + state}
	switch {
	case c.NewReason:
		l.words += ", with the reason:"
	case state == "changed" && c.PinReason != "":
		l.words += ", with no new reason; the earlier one was:"
	case state == "changed":
		l.words += ", with no reason"
	case c.PinReason != "":
		l.words += "; its reason was:"
	}
	if c.PinReason != "" {
		l.values = []string{c.PinReason}
	}
	return []line{l}
}

func fileItem(f scanner.FileChange, local func(string) string) item {
	subject := f.Role
	switch f.Role {
	case "keys":
		subject = "key set"
	case "pin":
		subject = "pin with no checked card"
	case "skills":
		subject = "file with skills"
	case "unchecked":
		subject = "unchecked file"
	}
	i := item{id: local(f.Path), note: " (" + subject + ", " + f.Change + ")", isFile: true}
	for _, detail := range f.Details {
		i.lines = append(i.lines, line{values: []string{detail}})
	}
	return i
}
