package jsontree

import (
	"slices"
	"strings"
)

// Edit replaces a span of a document's text, and leaves every other byte alone.
type Edit struct {
	Span Span
	Text string
}

// Apply returns the file with the edits made. An edit that overlaps an earlier one is left out.
func (d *Document) Apply(edits []Edit) []byte {
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Span.Start - b.Span.Start })
	var out strings.Builder
	done := 0
	for _, edit := range edits {
		if edit.Span.Start >= done {
			out.WriteString(d.Text[done:edit.Span.Start])
			out.WriteString(edit.Text)
			done = edit.Span.End
		}
	}
	out.WriteString(d.Text[done:])
	return d.Encode(out.String())
}

// Rename changes a member's key.
func Rename(member *Node, key string) Edit {
	return Edit{member.KeySpan, Compact(NewString(key))}
}

// Replace puts value in the place of n.
func (d *Document) Replace(n, value *Node) Edit {
	return Edit{n.Span, d.layoutIn(n.Parent).Render(value)}
}

// InsertAfter adds items to n's parent, right after n.
func (d *Document) InsertAfter(n *Node, items ...*Node) Edit {
	layout := d.layoutIn(n.Parent)
	var text []byte
	for _, item := range items {
		text = layout.appendItem(text, item, n.Parent.Kind, false)
	}
	return Edit{Span{n.Span.End, n.Span.End}, string(text)}
}

// Append adds items at the end of an object or list.
func (d *Document) Append(parent *Node, items ...*Node) Edit {
	if len(parent.Items) == 0 {
		return d.Replace(parent, &Node{Kind: parent.Kind, Items: items})
	}
	return d.InsertAfter(parent.Items[len(parent.Items)-1], items...)
}

// Remove deletes the given items, each with one comma.
func Remove(items ...*Node) []Edit {
	unwanted, parents := map[*Node]bool{}, map[*Node]bool{}
	for _, item := range items {
		unwanted[item] = true
		parents[item.Parent] = true
	}
	var edits []Edit
	for parent := range parents {
		kept := slices.IndexFunc(parent.Items, func(item *Node) bool { return !unwanted[item] })
		if kept < 0 {
			edits = append(edits, Edit{Span: Span{parent.Span.Start + 1, parent.Span.End - 1}})
			continue
		}
		if kept > 0 {
			edits = append(edits, Edit{Span: Span{parent.Items[0].start(), parent.Items[kept].start()}})
		}
		for _, item := range parent.Items[kept+1:] {
			if unwanted[item] {
				edits = append(edits, Edit{Span: Span{parent.Items[item.Index-1].Span.End, item.Span.End}})
			}
		}
	}
	return edits
}

// start is where an item begins, its key included.
func (n *Node) start() int {
	if n.Parent.Is(Object) {
		return n.KeySpan.Start
	}
	return n.Span.Start
}

// layoutIn is the spacing that the items of a container have.
func (d *Document) layoutIn(parent *Node) Layout {
	var layout Layout
	if len(d.Root.Items) == 0 || d.inCode { // source code is never edited
		return layout
	}
	if first := d.Root.Items[0]; first.Span.Start-first.KeySpan.End > 1 {
		layout.Space = " "
	}
	layout.Newline, layout.Margin = d.firstLine(parent)
	_, layout.Indent = d.firstLine(d.Root)
	if len(layout.Indent) > 8 {
		layout.Indent = "  "
	}
	return layout
}

// firstLine returns the line end and the margin before a container's first item, if it starts a line.
func (d *Document) firstLine(parent *Node) (newline, margin string) {
	const widest = 200 // a hostile margin would be repeated on every new line
	end := parent.Items[0].start()
	gap := d.Text[max(parent.Span.Start, end-widest):end]
	at := strings.LastIndexAny(gap, "\r\n")
	switch {
	case at < 0:
		return "", ""
	case strings.HasSuffix(gap[:at+1], "\r\n"):
		return "\r\n", gap[at+1:]
	}
	return gap[at : at+1], gap[at+1:]
}
