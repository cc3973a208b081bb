package server

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"

	"cardscan/rules"
	"cardscan/rules/card"
	"cardscan/rules/safetext"
	"cardscan/scanner"
	"cardscan/scanner/report"
)

// watchedCard is the last version of a file that passed.
type watchedCard struct {
	file string
	log  io.Writer
	lint func(data []byte) (*scanner.Result, error)

	mu        sync.Mutex
	good      []byte
	refused   []byte // the file's content, while that has not passed
	complaint string // the last one made, so that it is made once
}

func watch(ctx context.Context, session *scanner.Session, options Options) (*watchedCard, error) {
	if anchor := strings.LastIndex(options.File, "#"); anchor > 0 && card.IsSource(options.File[:anchor]) {
		return nil, errCardInCode
	}
	c := &watchedCard{
		file: options.File,
		log:  options.Log,
		lint: func(data []byte) (*scanner.Result, error) { return session.Lint(ctx, options.File, data) },
	}
	findings, err := c.reload()
	c.write(findings)
	return c, err
}

func (c *watchedCard) LegacyJSON() []byte { return c.JSON() }

func (c *watchedCard) JSON() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refresh()
	return c.good
}

// retry also gives refused content another chance: its pin or the config may have been fixed, or an error have passed.
func (c *watchedCard) retry() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refused = nil
	c.refresh()
}

func (c *watchedCard) refresh() {
	before := c.good
	findings, err := c.reload()
	switch {
	case err != nil && findings+err.Error() != c.complaint:
		c.complaint = findings + err.Error()
		c.write(findings)
		c.say("still serving the last good card: " + err.Error())
	case !bytes.Equal(before, c.good):
		c.write(findings)
		c.say("reloaded " + c.file)
	}
}

// reload lints the very bytes that it will serve, if they are new. It returns the report of their findings.
func (c *watchedCard) reload() (findings string, err error) {
	data, err := scanner.ReadCard(c.file)
	switch {
	case err != nil:
		return "", err
	case c.good != nil && bytes.Equal(data, c.good):
		c.complaint = ""
		return "", nil
	case c.refused != nil && bytes.Equal(data, c.refused):
		return "", nil
	case card.IsSource(c.file) && rules.Parse(data).Err() != nil: // a JSON card may have any name
		return "", errCardInCode
	}
	c.refused = data
	result, err := c.lint(data)
	if err != nil {
		return "", err
	}
	var text bytes.Buffer
	if len(result.Findings) > 0 {
		if err := report.Write(&text, result, report.Options{}); err != nil {
			return "", err
		}
	}
	if result.Verdict == scanner.Fail {
		return text.String(), ErrBlocked
	}
	c.good = data
	c.refused = nil
	c.complaint = ""
	return text.String(), nil
}

func (c *watchedCard) say(line string) { c.write(safetext.Line(line) + "\n") }

// write does not mind a broken log, which is no reason to stop the service.
func (c *watchedCard) write(text string) { _, _ = fmt.Fprint(c.log, text) }
