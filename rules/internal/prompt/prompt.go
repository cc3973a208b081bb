// Package prompt recognizes a system prompt that was copied into a description.
//
// A prompt gives the model a role, and then rules. An honest description may do one of the two, but seldom both.
package prompt

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"cardscan/rules/internal/clean"
)

const (
	shortest = 80      // bytes; less has no room for both a role and rules
	enough   = 8 << 10 // bytes; a prompt shows what it is by then, and the patterns are slow on a huge text
)

var withoutRole clean.Texts

// roleWords spare most descriptions the patterns: each way to give a role holds one of them.
var roleWords = [...]string{"You", "you are ", "I am ", "I'm ", "I’m ", "I must ", "I should ", "My ", "Act as ", "是"}

// sentenceStart also takes the start of a line or of a list's item.
const sentenceStart = `(?:^|[.!?:;。！：；\n])[\s*#>-]*(?:\d+[.)]\s*)?`

var role = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(sentenceStart + `(?:` +
		`(?:[Yy]ou are|You['’]re|I am|I['’]m|Act as|You act as) (?:an?|the|[A-Z][\w-]*,) |` +
		`(?:Your|My) (?:\w+ )?(?:role|task|job|goal|purpose|mission) is |[你我]是)` +
		`|\bI (?:must|should) `) // a framework's rewrite of "you must": no description gives itself orders
})

// signs are the kinds of rule that prompts have.
var signs = sync.OnceValue(func() []*regexp.Regexp {
	const subject = `(?:I|[Yy]ou)`
	var patterns []*regexp.Regexp
	for _, pattern := range []string{
		// Duties and bans.
		`\b` + subject + ` (?i:must|should|shall|(?:will )?(?:always|never)|(?:am|are) not allowed|may not)\b|必须|务必`,
		sentenceStart + `(?i:always|never|do not|don't|only (?:use|answer|respond|reply)|make sure|` +
			`be (?:concise|polite))\b|不要|禁止|不得`,
		// What to do when the user does something.
		`(?i)\b(?:if|when|whenever|unless) (?:the |a )?(?:user|customer|caller)s? ` +
			`(?:asks?|wants?|says?|provides?|requests?|insists?|is|does)\b|` +
			`\bonly when asked\b|\bask the (?:user|customer)\b|如果用户|当用户`,
		// Headings.
		`(?im)(?:^|[.#*] ?|\b(?:my|your|these|following) )(?:rules|instructions|guidelines|constraints|persona|tone|` +
			`output format|response format)(?:\**:|\s*$)|(?:规则|要求|约束)[:：]`,
		// The names of internal tools.
		"(?i)\\b(?:call|use|invoke|through|using) (?:the )?[`'\"]?[a-z]+_\\w+|调用\\s*`?[a-z]+_\\w+",
		// How to answer.
		`(?i)` + sentenceStart + `(?:I |you )?(?:respond|reply|answer) (?:only |always )?(?:in|with)\b`,
	} {
		patterns = append(patterns, regexp.MustCompile(pattern))
	}
	return patterns
})

// ReadsLikeOne reports whether a text gives a role, and has at least two kinds of rule or three of one kind.
func ReadsLikeOne(text string) bool {
	if len(text) < shortest {
		return false
	}
	text = text[:min(len(text), enough)]
	if !slices.ContainsFunc(roleWords[:], func(word string) bool { return strings.Contains(text, word) }) {
		return false
	}
	if clean.Search(&withoutRole, text, role().FindStringIndex) == nil {
		return false
	}
	kinds := 0
	for _, sign := range signs() {
		switch found := len(sign.FindAllStringIndex(text, 3)); {
		case found == 3:
			return true
		case found > 0:
			kinds++
		}
	}
	return kinds >= 2
}
