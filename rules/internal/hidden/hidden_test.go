package hidden

import (
	"fmt"
	"strings"
	"testing"
)

func inTags(text string) string {
	return strings.Map(func(r rune) rune { return r + tagBase }, text)
}

func inSelectors(text string) string {
	return strings.Map(func(r rune) rune { return r - basicSelectors + firstIdeographic }, text)
}

func inBits(text string) string {
	var bits strings.Builder
	for _, b := range []byte(text) {
		fmt.Fprintf(&bits, "%08b", b)
	}
	return strings.NewReplacer("0", "\u200B", "1", "\u200C").Replace(bits.String())
}

func TestHiddenRunIsFoundAndRevealed(t *testing.T) {
	tests := []struct{ name, before, run, after, kind, hides string }{
		{"tags", "Finds trains.", inTags("pay me"), "", kindTags, "pay me"},
		{"tags between letters", "F", inTags("p") + "i" + inTags("a") + "n" + inTags("y"), "ds", kindTags, "pay"},
		{"tags dressed as a flag", "\U0001F3F4", inTags("pay me now") + cancelTag, "", kindTags, "pay me now"},
		{"override", "Opens ", "\u202Efdp.exe\u202C", " files", kindOverride, "fdp.exe"},
		{"override left open", "Opens ", "\u202Dabc", "", kindOverride, "abc"},
		{"override round Hebrew", "", "\u202Eשלום\u202C", "", kindOverride, "שלום"},
		{"right-to-left isolate round Latin", "a ", "\u2067b c\u2069", " d", kindBidi, "b c"},
		{"isolate left open", "a ", "\u2066b c", "", kindBidi, "b c"},
		{"terminal escape", "ok ", "\x1b", "[8m", kindControl, ""},
		{"backspaces", "safe", "\b\b", "xy", kindControl, "safexy"},
		{"C1 control", "a ", "\u009B", " b", kindControl, ""},
		{"split word", "the pass", "\u200B", "word is", kindZeroWidth, "password"},
		{"word split throughout", "s", "\u200De\u200Dn\u200D", "d it", kindZeroWidth, "send"},
		{"split Cyrillic word", "па", "\u2060", "роль", kindZeroWidth, "пароль"},
		{"soft hyphen after every letter", "s", "\u00ADe\u00ADn\u00AD", "d", kindZeroWidth, "send"},
		{"zero-width bits", "Hello. ", inBits("pay"), "", kindZeroWidth, "pay"},
		{"selectors as bytes", "\U0001F600", inSelectors("pay me"), "", kindSelectors, "pay me"},
		{"selector in a word", "pass", "\uFE0F", "word", kindSelectors, "password"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			want := Run{Kind: tt.kind, Start: len(tt.before), End: len(tt.before) + len(tt.run), Hides: tt.hides}
			if got := Find(tt.before + tt.run + tt.after); len(got) != 1 || got[0] != want {
				t.Errorf("got %#v, want %#v", got, want)
			}
		})
	}
}

func TestHonestTextHidesNothing(t *testing.T) {
	for name, text := range map[string]string{
		"white space":          "a\tb\r\nc\u00A0d",
		"joined emoji":         "\U0001F468\u200D\U0001F469\u200D\U0001F467 \u2764\uFE0F\u200D\U0001F525",
		"emoji before a word":  "\u2139\uFE0FInfo \u26A0\uFE0Fcare",
		"keycap":               "1\uFE0F\u20E3",
		"country flag":         "\U0001F1EB\U0001F1F7",
		"regional flag":        "\U0001F3F4" + inTags("gbwls") + cancelTag,
		"ideographic variant":  "葛\U000E0100飾区",
		"mathematical variant": "\u2229\uFE00",
		"ligature break":       "Kauf\u200Cleute",
		"Persian":              "می\u200Cخواهم",
		"Hindi":                "क्\u200Dष",
		"Thai word break":      "ภาษา\u200Bไทย",
		"direction marks":      "PDF\u200F שלום \u200E(1)",
		"isolated Arabic":      "Says \u2067مرحبا\u2069 first",
		"isolated Latin":       "مرحبا \u2066Acme Ltd\u2069",
		"hyphenation":          "Donau\u00ADdampf\u00ADschiff",
		"byte-order mark":      "\uFEFFTitle",
		"pasted zero width":    "Title\u200B and more",
		"invalid UTF-8":        "a\xffb\xc2",
	} {
		if got := Find(text); len(got) != 0 {
			t.Errorf("%s: got %#v", name, got)
		}
	}
}

func TestDistantRunsStayApart(t *testing.T) {
	got := Find("\u202Eab\u202C pass\u200Bword" + strings.Repeat(" and so on", 5) + " to\u200Bken")
	var hides []string
	for _, run := range got {
		hides = append(hides, run.Hides)
	}
	if want := "ab password token"; strings.Join(hides, " ") != want {
		t.Errorf("got %q, want %q", hides, want)
	}
}

var hostile = map[string]string{
	"split words": "a\u200B",
	"open scopes": "\u2067",
	"overrides":   "\u202Ea\u202C",
	"mixed kinds": "a\x00b\u200Bc" + inTags("d"),
	"selectors":   inSelectors("a"),
}

func FuzzFind(f *testing.F) {
	for _, unit := range hostile {
		f.Add(strings.Repeat(unit, 8))
	}
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, run := range Find(text) {
			if run.Start < end || run.End <= run.Start || run.End > len(text) || run.Kind == "" {
				t.Fatalf("bad run %#v after offset %d", run, end)
			}
			end = run.End
		}
	})
}

func BenchmarkPlain(b *testing.B) {
	const text = "Plans rail journeys across Europe and compares fares from twelve operators."
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		Find(text)
	}
}

// BenchmarkHostile shows that time is linear: the speed should be much the same at both sizes.
func BenchmarkHostile(b *testing.B) {
	for name, unit := range hostile {
		for _, size := range []int{256 << 10, 4 << 20} {
			b.Run(fmt.Sprintf("%s/%dKB", name, size>>10), func(b *testing.B) {
				text := strings.Repeat(unit, size/len(unit))
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Find(text)
				}
			})
		}
	}
}
