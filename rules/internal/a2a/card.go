// Package a2a holds what the A2A specification says about a card's JSON tree, in each generation.
package a2a

import (
	"fmt"
	"strconv"
	"strings"

	"cardscan/rules/internal/jsontree"
)

// The limits of a card.
const (
	MaxSize   = 4 << 20
	MaxDepth  = 100
	MaxValues = jsontree.MaxValues
)

// Generation is the A2A generation that a card is written for. Later ones compare greater.
type Generation uint8

// The generations. None is a file that is no card; Dual is 1.0 with the 0.3 fields beside it.
const (
	None Generation = iota
	V01
	V02
	V03
	Dual
	V10
)

func (g Generation) String() string {
	return [...]string{"none", "0.1", "0.2", "0.3", "dual", "1.0"}[g]
}

// Legacy reports whether the card predates supportedInterfaces.
func (g Generation) Legacy() bool { return g > None && g < Dual }

// Card is a document read as an Agent Card. Root is an object, or else nil.
type Card struct {
	*jsontree.Document
	Generation Generation
	Issues     []Issue // where it departs from its generation's shape

	// MayServeZeroValues is set for a card in Go: a struct's JSON has the fields that its literal leaves out.
	MayServeZeroValues bool

	Server Server // of a card in code
}

// Parse reads a card. It never fails: a card that is not JSON has a Fault.
func Parse(data []byte) *Card {
	if len(data) > MaxSize {
		return Unreadable(fmt.Sprintf("it is larger than the limit of %d MiB", MaxSize>>20))
	}
	return FromDocument(jsontree.Read(data, MaxDepth))
}

// Unreadable is a card whose bytes could not be had.
func Unreadable(cause string) *Card {
	return &Card{Document: &jsontree.Document{Fault: &jsontree.Fault{Cause: cause}}}
}

// FromDocument judges a parsed document as a card.
func FromDocument(doc *jsontree.Document) *Card {
	c := &Card{Document: doc}
	if doc.Root != nil && doc.Root.Kind != jsontree.Object {
		doc.Fault = &jsontree.Fault{
			Span:  jsontree.Span{Start: doc.Root.Span.Start, End: doc.Root.Span.Start + 1},
			Cause: "it is " + doc.Root.Kind.String() + ", not an object",
		}
		doc.Root = nil
		doc.Duplicates = nil
	}
	if OtherFormat(doc.Root) == "" {
		c.Generation = generationOf(doc.Root)
	}
	if c.Generation != None {
		c.Issues = conform(doc.Root, c.Generation)
	}
	return c
}

// FromCode judges a document that source code declares as a card, however little of it is known.
func FromCode(doc *jsontree.Document, isOfLegacySDK bool) *Card {
	root := doc.Root
	c := &Card{Document: doc, Generation: generationOf(root)}
	version := root.Get("protocolVersion")
	switch {
	case !isOfLegacySDK && root.Get("url") == nil && (root.Open() && version == nil || c.Generation == None):
		c.Generation = V10
	case c.Generation == None, c.Generation.Legacy() && (!version.Known() || version == nil && root.Open()):
		c.Generation = V03 // nothing proves that it is older
	}
	c.Issues = conform(root, c.Generation)
	return c
}

func generationOf(root *jsontree.Node) Generation {
	if root.Get("supportedInterfaces") != nil {
		if root.Get("url") != nil {
			return Dual
		}
		return V10
	}
	signs := 0
	for _, name := range [...]string{"protocolVersion", "url", "skills", "capabilities", "defaultInputModes"} {
		if root.Get(name) != nil {
			signs++
		}
	}
	version, known := VersionOf(root.Get("protocolVersion"))
	switch {
	case signs < 2:
		return None
	case known && (version.Major > 0 || version.Minor >= 3):
		return V03
	case known && version.Minor == 2:
		return V02
	case known || root.Get("authentication") != nil:
		return V01
	}
	return V02
}

// Version is a protocol version without its patch number.
type Version struct{ Major, Minor int }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// VersionOf reads Major.Minor or Major.Minor.Patch.
func VersionOf(n *jsontree.Node) (Version, bool) {
	if n == nil {
		return Version{}, false
	}
	major, rest, _ := strings.Cut(n.Text, ".")
	minor, patch, hasPatch := strings.Cut(rest, ".")
	if hasPatch {
		patch, _, _ = strings.Cut(patch, "-") // a pre-release
		if _, ok := natural(patch); !ok {
			return Version{}, false
		}
	}
	var v Version
	var majorOK, minorOK bool
	v.Major, majorOK = natural(major)
	v.Minor, minorOK = natural(minor)
	return v, majorOK && minorOK
}

func natural(digits string) (int, bool) {
	n, err := strconv.ParseUint(digits, 10, 16)
	return int(n), err == nil
}
