package rules

import (
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/compare"
	"cardscan/rules/pin"
	"cardscan/rules/signature"
)

//revive:disable:exported Each name is documented in its own package.

type (
	Call         = card.Call
	Card         = card.Card
	Endpoint     = card.Endpoint
	Excerpt      = card.Excerpt
	Problem      = card.Problem
	Skill        = card.Skill
	Edit         = analysis.Edit
	Field        = analysis.Field
	Finding      = analysis.Finding
	Host         = analysis.Host
	Related      = analysis.Related
	Requirements = analysis.Requirements
	Rule         = analysis.Rule
	Settings     = analysis.Settings
	Severity     = analysis.Severity
	Change       = compare.Change
	Pin          = pin.Pin
	Keys         = signature.Keys
)

const (
	ClientCalls        = card.ClientCalls
	ClientNoTransport  = card.ClientNoTransport
	ClientUnknown      = card.ClientUnknown
	ClientUnreadable   = card.ClientUnreadable
	Generation01       = card.Generation01
	Generation02       = card.Generation02
	Generation03       = card.Generation03
	Generation10       = card.Generation10
	GenerationDual     = card.GenerationDual
	GenerationNone     = card.GenerationNone
	MaxCardSize        = card.MaxSize
	Off                = analysis.Off
	Low                = analysis.Low
	Med                = analysis.Med
	High               = analysis.High
	None               = analysis.None
	PinNone            = pin.None
	PinMatch           = pin.Match
	PinMismatch        = pin.Mismatch
	SignatureNone      = signature.None
	SignatureUnchecked = signature.Unchecked
	SignatureVerified  = signature.Verified
	SignaturePartial   = signature.Partial
	SignatureInvalid   = signature.Invalid
)

// Parse reads a JSON card. It never fails: [Card.Err] says if it is not JSON.
func Parse(data []byte) *Card { return card.Parse(data) }

// Diff lists what changed between two cards, the most severe class first.
func Diff(old, current *Card) []Change { return compare.Diff(old, current) }

// EncodePin writes the pin of a card, which must have no Err. A card that may hold a credential gets no snapshot.
func EncodePin(c *Card, id, reason string) (data []byte, hasSnapshot bool) {
	return pin.Encode(c, id, reason)
}

// ParsePin reads the pin that is kept at path. What is wrong with it is in its Err.
func ParsePin(path string, data []byte) *Pin { return pin.Parse(path, data) }

// ParseKeys reads a JSON Web Key Set, or one key. It refuses private and symmetric keys.
func ParseKeys(data []byte) (*Keys, error) { return signature.ParseKeys(data) }

// These read the entries of [Settings] as a config writes them.
var (
	ParseAuth    = analysis.ParseAuth
	ParseClients = analysis.ParseClients
	ParseField   = analysis.ParseField
	ParseHost    = analysis.ParseHost
)
