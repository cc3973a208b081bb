package extract

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"cardscan/rules/internal/extract/ir"
	"cardscan/rules/internal/jsontree"
)

// lines repeats a line for i from 1 to count, with i and i-1 as its arguments.
func lines(count int, format string) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		fmt.Fprintf(&text, format+"\n", i, i-1)
	}
	return text.String()
}

func TestHostileFilesAreReadOrNamed(t *testing.T) {
	const card = "card = AgentCard(name='T', description=a40)\n"
	const goCard = "var c = a2a.AgentCard{Name: `T`, Description: "
	for _, c := range []struct {
		name, file, source string
		isRead             bool
	}{
		{"string that doubles", "a.py", "a0 = 'ab'\n" + lines(40, "a%[1]d = a%[2]d + a%[2]d") + card, true},
		{"list that doubles", "a.py", "a0 = ['a']\n" + lines(40, "a%[1]d = a%[2]d + a%[2]d") + card, true},
		{"tree that doubles", "a.py", "a0 = ['a']\n" + lines(40, "a%[1]d = [a%[2]d, a%[2]d]") + card, false},
		{"choice that doubles", "a.py", "a0 = f()\n" + lines(40, "a%[1]d = a%[2]d or (a%[2]d if x else 'b')") + card,
			true},
		{"calls that double", "a.py", "def f0(): return 'a'\n" +
			lines(40, "def f%[1]d(): return g(f%[2]d(), f%[2]d())") +
			"a40 = f40()\n" + card, true},
		{"branches that double", "a.py",
			"a40 = {}\n" + lines(40, "if x:\n  if y: a40['k'] = %d\nelse: a40['j'] = %d") + card, true},
		{"nested updates", "a.js", "const c = { name: 'T', url: 'u', skills: [] };" + strings.Repeat("a[", 60) + "a" +
			strings.Repeat("] += 1", 60), true},
		{"card in itself", "a.py", "a40 = []\n" + card + "a40.append(card)\n", true},
		{"long chain", "a.go", "package p\n" + goCard + "a9000}\n" + lines(9000, "const a%d = a%d"), false},
		{"interface as arguments", "a.go", goHeader + goCard + "f(a2a.NewAgentInterface(u, b)...)}", true},
		{"cycle", "a.go", "package p\nconst a = b\nconst b = a\n" + goCard + "a}\n", true},
		{"deep Python", "a.py", "a40 = " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + "\n" + card, false},
		{"deep Go", "a.go", "package p\n" + goCard + strings.Repeat("(", 5000) + "a" + strings.Repeat(")", 5000) + "}",
			false},
		{"alias bomb", "a.yaml", "a0: &a0 [a]\n" + lines(40, "a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d]") +
			"c: {name: T, url: u, skills: *a40}\n", false},
		{"alias in itself", "a.yaml", "&a {name: T, url: u, skills: *a}\n", true},
		{"many cards", "a.yaml", lines(maxCards+1, "- {name: a%d, url: u%d, skills: []}"), false},
		{"bundle", "a.js", "var c={name:'T',url:'u',skills:[]};" + strings.Repeat("a(b,c);", MaxSize/8), false},
	} {
		t.Run(c.name, func(t *testing.T) {
			file, err := Read(c.file, []byte(c.source), nil)
			if errors.Is(err, ErrLanguageNotBuilt) {
				t.Skip(err)
			}
			if isRead := err == nil && len(file.Cards) == 1 && file.Cards[0].Fault == ""; isRead != c.isRead {
				t.Errorf("got %+v and %v", file, err)
			}
			if err != nil {
				return
			}
			if len(file.Cards) == 0 {
				t.Error("the card is neither read nor refused")
			}
			checkSound(t, file)
		})
	}
}

func TestFileOverTheLimitIsRefused(t *testing.T) {
	if _, err := Read("a.go", make([]byte, MaxSize+1), nil); err == nil {
		t.Error("got no error")
	}
}

// checkSound checks what the rules rely on, whatever the file holds.
func checkSound(t *testing.T, file *File) {
	cards := file.Cards
	if file.Skills != nil {
		cards = append(cards, Card{Anchor: "$skills", Root: file.Skills.Root})
	}
	anchors := map[string]bool{"": true}
	for _, unchecked := range file.Unchecked {
		file.Source.Slice(jsontree.Span{Start: unchecked.Offset, End: unchecked.Offset}) // it panics outside the text
	}
	for _, card := range cards {
		if anchors[card.Anchor] || card.Fault == "" && card.Root.Kind != jsontree.Object {
			t.Fatalf("card %q is %s", card.Anchor, sketch(card.Root))
		}
		anchors[card.Anchor] = true
		if file.Source.Slice(card.Span); card.Root != nil {
			checkValues(t, file.Source, card.Root)
		}
	}
}

func checkValues(t *testing.T, source *jsontree.Document, root *jsontree.Node) {
	for n := range root.All() {
		if (n.Kind == jsontree.Opaque) != (n.Certainty == jsontree.Unknown) || n.Uncertain() && n.Slice() == "" {
			t.Fatalf("%s has certainty %d and slice %q", sketch(n), n.Certainty, n.Slice())
		}
		if len(n.Origin.Expression) > 2*ir.MaxShort {
			t.Fatalf("%s is too long", n.Origin.Expression)
		}
		source.Slice(n.KeySpan)
		for _, text := range append([]*jsontree.Node{n}, n.Origin.Texts...) {
			source.Slice(text.Span)
			for _, piece := range text.Pieces() {
				source.Slice(piece.Span)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for name, source := range samples {
		f.Add(name, source)
	}
	f.Add("a.py", pinnedPython)
	f.Add("a.ts", pinnedScript)
	f.Add("a.go", pinnedGo)
	f.Add("a.yaml", "a: &a {url: '${U:-u}', skills: [{id: 1}]}\n---\nagent_card: {<<: *a, name: \"T\\n\"}\n")
	f.Add("A.java", `class A { @Value("${h:h}") String h; Object f(String... t) { var b = new AgentCard.Builder();
		for (var x : t) b.name("%s".formatted(x + h)); return b.skills(List.of(Map.of("id", t[0]))).build(); } }`)
	f.Fuzz(func(t *testing.T, name, source string) {
		if file, err := read(name, []byte(source), nil, false); err == nil {
			checkSound(t, file)
		}
	})
}

func BenchmarkPythonFile(b *testing.B) {
	source := pinnedPython + strings.Repeat("\ndef helper(a, b):\n    return a + b\n", 100)
	for b.Loop() {
		readAlone(b, "a.py", source)
	}
}

// Each line doubles the condition under which the text is "b", if the facts are decided in the order that they come.
func TestConditionsThatDoubleAreStillPinned(t *testing.T) {
	source := lines(40, "x%[1]d = f(%[1]d)\nif x%[1]d: pass # %[2]d") + "about = 'a'\n" +
		lines(40, "if x%[1]d and g(%[2]d): about = 'b'") + pythonCard
	pinned := record(onlyCard(t, "a.py", source))
	for _, edit := range [][2]string{{"g(0)", "h(0)"}, {"x20 and", "x20 or"}, {"f(40)", "f(41)"}} {
		if record(onlyCard(t, "a.py", strings.Replace(source, edit[0], edit[1], 1))) == pinned {
			t.Errorf("the edit %q is not seen", edit)
		}
	}
}

// Handlers like this one have nothing to do with the card, and must not use up its budget.
func TestABusyHandlerLeavesTheCardReadable(t *testing.T) {
	source := "def f0(x): return g(x)\n" + lines(12, "def f%[1]d(x):\n  for y in x:\n    if y.a: x = f%[2]d(y)\n"+
		"    elif y.b: return f%[2]d(x.c)\n  return f%[2]d(x)") +
		"def text(): return 'Lists sailings.'\nf12(load())\nabout = text()\n" + pythonCard
	if got := sketch(onlyCard(t, "a.py", source).Get("description")); got != "'Lists sailings.'" {
		t.Errorf("got %s", got)
	}
}

func TestManyLinesThatMayFailLeaveTheCardReadable(t *testing.T) {
	attempt := "try:\n" + strings.Repeat("  last = lib.step()\n", 30) + "except Exception: pass\nif last: lib.log()\n"
	source := "import lib\nlast, about = 0, 'Lists sailings.'\n" + strings.Repeat(attempt, 700) + pythonCard
	if got := sketch(onlyCard(t, "a.py", source).Get("description")); got != "'Lists sailings.'" {
		t.Errorf("got %s", got)
	}
}
