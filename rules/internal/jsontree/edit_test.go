package jsontree_test

import (
	"strings"
	"testing"

	"cardscan/rules/internal/jsontree"
)

func TestEditsKeepTheLayoutAndTheEncoding(t *testing.T) {
	for text, want := range map[string]string{
		`{"a":1,"b":[]}`:               `{"z":"x","b":[true],"c":["y"]}`,
		"\ufeff" + `{"a": 1, "b": []}`: "\ufeff" + `{"z": "x", "b": [true], "c": ["y"]}`,
		"{\r\n\t\"a\": 1,\r\n\t\"b\": [0]\r\n}\r\n": "{\r\n\t\"z\": \"x\",\r\n\t\"b\": [0, true],\r\n" +
			"\t\"c\": [\r\n\t\t\"y\"\r\n\t]\r\n}\r\n",
	} {
		doc := read(text)
		got := doc.Apply([]jsontree.Edit{
			doc.Append(doc.Root, jsontree.NewArray(jsontree.NewString("y")).As("c")),
			doc.Append(doc.Root.Get("b"), jsontree.NewLiteral(jsontree.Bool, "true")),
			doc.Replace(doc.Root.Get("a"), jsontree.NewString("x")),
			jsontree.Rename(doc.Root.Get("a"), "z"),
		})
		if string(got) != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestAnyMembersCanBeRemoved(t *testing.T) {
	members := []string{`"a": 1`, `"b": [2]`, `"c": 3`, `"d": {}`}
	for chosen := 1; chosen < 1<<len(members); chosen++ {
		doc := read("{" + strings.Join(members, ", ") + "}")
		var unwanted []*jsontree.Node
		var kept []string
		for i, member := range members {
			if chosen>>i&1 == 1 {
				unwanted = append(unwanted, doc.Root.Items[i])
			} else {
				kept = append(kept, member)
			}
		}
		if got, want := string(doc.Apply(jsontree.Remove(unwanted...))), "{"+strings.Join(kept, ", ")+"}"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnEditInsideAnotherIsLeftOut(t *testing.T) {
	doc := read(`{"a":[1]}`)
	list := doc.Root.Get("a")
	edits := []jsontree.Edit{doc.Replace(list.Items[0], jsontree.NewString("in")), doc.Replace(list, jsontree.NewArray())}
	if got := string(doc.Apply(edits)); got != `{"a":[]}` {
		t.Errorf("got %s", got)
	}
}
