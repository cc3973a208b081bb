package fleet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/scanner"
	"cardscan/testdata/cardtest"
)

func TestMain(m *testing.M) { cardtest.RunSeeded(m) }

// marker is in every hostile text, and in none of our own words.
const marker = "zq"

var secret = cardtest.Expand("«36»")

func hostileText() *rapid.Generator[string] {
	piece := rapid.SampledFrom([]string{
		"`", "``", "```", strings.Repeat("`", 90), `\`, `\\`, "|", `\|`, " ", "    ", "\n", "\n\n", "\r", "\t", "\x00",
		"\u2028", "\u202e", "*", "**", "_", "~~", "$", "# ", "- [ ] ", "> ", "---", "|---|", "&lt;", "<img src=x>", "<!--",
		"</code>", "[a](//a.test)", "![a](b)", "[^1]", "[a]: b", "https://a.test", "www.a.test", "a@a.test", "@octocat",
		"#12", ":smile:", "=1", "+1", "-1", ";", `"`, ",", "＝", "é",
		"\xff", " ghp_" + secret + " ", marker,
	})
	return rapid.Custom(func(t *rapid.T) string {
		around := rapid.SliceOfN(piece, 0, 4)
		return strings.Join(around.Draw(t, "before"), "") + marker + strings.Join(around.Draw(t, "after"), "")
	})
}

// agentOf has the text in every place where a card or its file's name can put any.
func agentOf(text, suffix string) *scanner.Agent {
	list := []string{text, text}
	return &scanner.Agent{
		ID: text + suffix, Name: text, Version: text, Generation: rules.Generation10, URLs: list, Hosts: list,
		Skills: list, KeyIDs: list, Anonymous: true, Pin: rules.PinMatch, Signature: rules.SignatureVerified,
	}
}

func reviewOf(text string, copies int) *scanner.Review {
	broken := &scanner.Agent{ID: text, Err: errors.New(text)}
	review := &scanner.Review{}
	for range copies {
		agent := agentOf(text, "")
		review.Agents = append(review.Agents,
			scanner.AgentChange{Before: agent, Pin: "removed", PinReason: text},
			scanner.AgentChange{After: agent, NewDomains: []string{text}, Pin: "added", PinReason: text, NewReason: true},
			scanner.AgentChange{Before: agent, After: broken},
			scanner.AgentChange{Before: broken, After: agent},
			scanner.AgentChange{Before: agent, After: agent, Changes: []rules.Change{{Class: "text", Text: text}}},
			scanner.AgentChange{Before: agent, After: agent, Pin: "changed", PinReason: text},
			scanner.AgentChange{Before: agent, After: agentOf(text, "2")},
			scanner.AgentChange{Before: agent, After: agent, Checked: "added"},
		)
		file := scanner.FileChange{Path: text, Role: "config", Change: "changed", Details: []string{text, text}}
		review.Files = append(review.Files, file)
	}
	return review
}

func selectionOf(text string) Selection {
	return Selection{Agents: []*scanner.Agent{agentOf(text, "")}, Notes: []Note{{text, "cannot be read:", text}}}
}

func asIs(path string) string { return path }

func reviewIn(t rapid.TB, format Format, review *scanner.Review) string {
	var out strings.Builder
	if err := WriteReview(&out, review, format, asIs); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func inventoryIn(t rapid.TB, format Format, s Selection) string {
	var out strings.Builder
	if err := WriteInventory(&out, io.Discard, s, format, asIs); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// page is Markdown as a GitHub-flavoured parser reads it.
type page struct {
	elements map[string]int // by kind
	prose    string         // all text outside the code spans, where GitHub looks for mentions, references and emoji
	code     []string
}

func parse(markdown string) page {
	source := []byte(markdown)
	p := page{elements: map[string]int{}}
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote)).Parser()
	_ = ast.Walk(parser.Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		piece, isText := n.(*ast.Text)
		switch {
		case !entering:
		case n.Kind() == ast.KindCodeSpan:
			p.code = append(p.code, "")
		case !isText:
			p.elements[n.Kind().String()]++
		case n.Parent().Kind() == ast.KindCodeSpan:
			p.code[len(p.code)-1] += string(piece.Value(source))
		default:
			p.prose += string(piece.Value(source))
		}
		return ast.WalkContinue, nil
	})
	return p
}

func TestHostileTextStaysTextInMarkdown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hostile := hostileText().Draw(t, "text")
		for _, write := range []func(text string) string{
			func(text string) string { return reviewIn(t, Markdown, reviewOf(text, 1)) },
			func(text string) string { return inventoryIn(t, Markdown, selectionOf(text)) },
		} {
			markdown := write(hostile)
			got := parse(markdown)
			want := parse(write(marker))
			if !maps.Equal(got.elements, want.elements) || got.prose != want.prose || len(got.code) != len(want.code) {
				t.Fatalf("the text changes the page:\n%s", markdown)
			}
			if strings.Contains(got.prose, marker) || strings.Contains(markdown, secret) {
				t.Fatalf("the text is outside a code span, or a credential is shown:\n%s", markdown)
			}
			isSpeltOut := strings.Contains(hostile, "```") || strings.Contains(hostile, `\|`)
			if shown := got.code[0]; shown != safetext.Printable(hostile) && !isSpeltOut {
				t.Fatalf("the reader sees %q", shown)
			}
		}
	})
}

func TestHostileTextIsNoFormulaAndNoNewLine(t *testing.T) {
	formula := regexp.MustCompile(`(^|;)[\s"]*[-=+@＝]`)
	rapid.Check(t, func(t *rapid.T) {
		hostile := hostileText().Draw(t, "text")
		records, err := csv.NewReader(strings.NewReader(inventoryIn(t, CSV, selectionOf(hostile)))).ReadAll()
		if err != nil || len(records) != 2 {
			t.Fatalf("%d records: %v", len(records), err)
		}
		for _, cell := range records[1] {
			if formula.MatchString(cell) || strings.Contains(cell, secret) {
				t.Fatalf("the cell %q", cell)
			}
		}
		lines := func(text string) int {
			return strings.Count(reviewIn(t, Text, reviewOf(text, 1))+inventoryIn(t, Text, selectionOf(text)), "\n")
		}
		if lines(hostile) != lines(marker) {
			t.Fatal("the text adds a line")
		}
	})
}

func TestLongMarkdownIsCutAndSaysSo(t *testing.T) {
	for _, c := range []struct {
		text   string
		copies int
	}{
		{marker, 2000},
		{strings.Repeat("`"+marker+"é", 20_000), 1},
		{strings.Repeat("```\u202e"+marker, 200), 100},
	} {
		markdown := reviewIn(t, Markdown, reviewOf(c.text, c.copies))
		if len(markdown) >= commentLimit {
			t.Errorf("%d bytes", len(markdown))
		}
		prose := parse(markdown).prose
		wanted := []string{fmt.Sprint(count(c.copies, "agent"), " removed"), "is cut to fit", "No authentication"}
		for _, words := range concernWords {
			wanted = append(wanted, words.heading)
		}
		for _, words := range wanted {
			if !strings.Contains(prose, words) {
				t.Errorf("%d copies: it lacks %q", c.copies, words)
			}
		}
		if strings.Contains(prose, marker) {
			t.Errorf("%d copies: a cut has opened a code span", c.copies)
		}
	}
}

func TestCutMarkdownAccountsForEveryAgent(t *testing.T) {
	const copies = 2000
	markdown := reviewIn(t, Markdown, reviewOf(marker, copies))
	var shown []int
	for _, section := range strings.Split(markdown, "\n#### ")[1:] {
		var left int
		_, last, _ := strings.Cut(section, "\n- _and ")
		if _, err := fmt.Sscan(last, &left); err != nil {
			t.Fatalf("%v in %s", err, section)
		}
		items := strings.Count(section, "\n- ") - 1
		if items == 0 || items+left != copies {
			t.Errorf("%d shown and %d left out", items, left)
		}
		shown = append(shown, items)
	}
	if shown[0] < 5*shown[1] {
		t.Errorf("the most serious section does not get most of the room: %v", shown)
	}
}
