package hidden

import "testing"

func TestMisread(t *testing.T) {
	for _, tt := range []struct{ text, cause, meant string }{
		{"It\u00e2\u0080\u0099s late", "UTF-8 that was read as Latin-1", "It’s late"},
		{"\u00e8\u0088\u00b9 and 船", "UTF-8 that was read as Latin-1", "船 and 船"},
		{"It\u00c3\u00a2\u00c2\u0080\u00c2\u0099s", "UTF-8 that was read as Latin-1", "It’s"},
		{"â€œlateâ€\u009d", "UTF-8 that was read as Windows-1252", "“late”"},
		{"It\u0092s \u0093late\u0094", "Windows-1252 that was read as Latin-1", "It’s “late”"},
		{"l\x00a\x00t\x00e\x00", "UTF-16 that was read as UTF-8", "late"},
		{text: "la\x00te"},
		{text: "clear\u009b2J"},
		{text: "data\u0091\u0092\u0091\u0091"},
		{text: "It\u00e2\u0080\u0099s la\u200bte"},
		{text: "la\u00e2\u0080\u008bte"}, // a zero-width space, garbled
	} {
		if got, ok := Misread(tt.text); ok != (tt.cause != "") || got != (Misreading{tt.cause, tt.meant}) {
			t.Errorf("%q: got %+v, want %q and %q", tt.text, got, tt.cause, tt.meant)
		}
	}
}
