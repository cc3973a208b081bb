package framework

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"cardscan/rules/internal/extract/eval"
	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/extract/logic"
	"cardscan/rules/internal/extract/term"
)

// What ADK publishes of an agent's instructions.

const (
	// ADK stopped in August 2026, when 2.6.2 was current, and then on its branch for 1.x too. The first releases with
	// that change are not known, so it is only relied on from the second feature release after it.
	adkKeepsPrompts = "2.8"
	adkPromptRemedy = "upgrade google-adk to its latest release and lock it, move the text to static_instruction=, " +
		"or serve a written card"
)

// publishedInstructions returns those that the agent has, if a release that the project allows publishes them.
func (o *owner) publishedInstructions() []value {
	var published []value
	for _, key := range []string{"instruction", "global_instruction"} {
		instruction := o.field(o.agent, key)
		if o.adk.mayBeBelow(adkKeepsPrompts) && o.And(o.isFilled(instruction), o.Path) != logic.False {
			published = append(published, instruction)
		}
	}
	return published
}

// notePrompt records an instruction that is published. It returns the argument at which the agent's are reported.
func (o *owner) notePrompt(instruction value, reported ir.Span) ir.Span {
	o.promptTexts = append(o.promptTexts, o.placesOfText(instruction.Value)...)
	if reported.File != nil || instruction.KeySpan.File == nil { // one among unknown options may not be there
		return reported
	}
	message := "ADK copies this instruction into the card"
	if o.adk.mayBeFrom("2.6.3") || o.adk.allowsAny(">=1.34.3,<1.999") {
		message = "ADK copies this instruction into the card in its releases up to August 2026, such as 1.34.2 and 2.6.2"
	}
	o.prompts = append(o.prompts, prompt{instruction.KeySpan, message})
	return instruction.KeySpan
}

// placesOfText returns where the text is written that may get into a value.
func (s site) placesOfText(t *term.Term) []ir.Span {
	var places []ir.Span
	walk(t, func(t *term.Term) bool {
		s.Steps += 1 + len(t.Pieces)
		for _, piece := range t.Pieces {
			places = append(places, piece.Span)
		}
		if function, isFunction := t.Code.(*eval.Closure); isFunction {
			places = append(places, function.Node.Span)
		}
		return !s.Exhausted()
	})
	return places
}

var pronounPattern = ir.Pattern(`(?i)\b(?:you are|you're|you were|you've|yours|your|you)\b`)

// firstPerson returns the words that ADK puts in the place of some others.
func firstPerson(words string) string {
	table := map[string]string{
		"you are": "I am", "you're": "I am", "you were": "I was", "you've": "I have", "yours": "mine", "your": "my",
	}
	return cmp.Or(table[strings.ToLower(words)], "I")
}

func (o *owner) inFirstPerson(instruction value) value {
	instruction.Value = o.Apply(instruction.Value, func(t *term.Term) *term.Term {
		if !t.HasHoles() {
			return o.lift("first person", t.Span, t, o.replacePronouns)
		}
		var parts []value
		written := &term.Term{Kind: term.String, Span: t.Span}
		for _, piece := range t.Pieces {
			if piece.Hole == nil {
				written.Pieces = append(written.Pieces, piece)
				continue
			}
			parts = append(parts, o.of(o.replacePronouns(written)), o.inFirstPerson(value{Value: piece.Hole, Expr: piece.Expr}))
			written = &term.Term{Kind: term.String, Span: t.Span}
		}
		return o.Concat(t.Span, append(parts, o.of(o.replacePronouns(written))))
	})
	return instruction
}

// replacePronouns returns nil for a value that is not known.
func (o *owner) replacePronouns(t *term.Term) *term.Term {
	text, isKnown := t.KnownText()
	if !isKnown && t.IsScalar() {
		return t
	} else if !isKnown {
		return nil
	}
	var parts []value
	offset := 0
	for _, match := range pronounPattern().FindAllStringIndex(text, -1) {
		start, end := match[0], match[1]
		if !o.adk.mayBeFrom("1.9") && strings.ContainsAny(text[start:end], " '") { // 1.8 knows single words only
			end = start + len("you")
		}
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[end:])
		if ir.IsNameRune(before) || ir.IsNameRune(after) { // for Python, words are of any script
			continue
		}
		if o.Steps += 1 + len(t.Pieces)/8; o.Exhausted() {
			return nil
		}
		replaced := term.Text(firstPerson(text[start:end]), t.Part(start, end).Pieces[0].Span)
		parts, offset = append(parts, o.of(t.Part(offset, start)), o.of(replaced)), end
	}
	return o.Concat(t.Span, append(parts, o.of(t.Part(offset, len(text)))))
}

var examplePattern = ir.Pattern(`(?i)Example( Query| Response|):\s*["']([^"']+)["']`)

// examples returns those of an ExampleTool, or else those that the instruction quotes.
func (o *owner) examples() value {
	examples := o.NewList(o.node, nil)
	o.eachItem(o.field(o.agent, "tools"), func(tool value) {
		if isADKTool(tool.Value, "ExampleTool") {
			o.Widen(examples, o.Operation("examples", "", tool.Value.Span, tool.Value), tool.Expr)
		}
	})
	instruction := o.field(o.agent, "instruction").Value
	if text, isKnown := instruction.KnownText(); isKnown && len(examples.Entries) == 0 &&
		o.adk.mayBeBelow(adkKeepsPrompts) {
		matches := examplePattern().FindAllStringSubmatchIndex(text, term.MaxEntries)
		for _, label := range []string{" query", " response", ""} {
			var first *term.Term // of each two
			for _, match := range matches {
				if !strings.EqualFold(text[match[2]:match[3]], label) {
					continue
				}
				if first != nil {
					o.Append(examples, o.of(first))
					first = nil
				} else {
					first = instruction.Part(match[4], match[5])
				}
			}
		}
	}
	if len(examples.Entries) == 0 {
		return o.absent()
	}
	return o.of(examples.Term())
}
