package rules

// How a card compares with its pin.
const (
	PinNone     = "none"
	PinMatch    = "match"
	PinMismatch = "mismatch" // also when the pin is broken, or is another card's too
)

// What a card's signatures prove.
const (
	SignatureNone      = "none"
	SignatureUnchecked = "unchecked" // the card is signed, and no keys were given
	SignatureVerified  = "verified"
	SignaturePartial   = "partial" // a signature verifies, but leaves something out
	SignatureInvalid   = "invalid"
)

// The generations of A2A that a card can be written for.
const (
	Generation10   = "1.0"
	GenerationDual = "dual" // 1.0, with the fields of 0.3 beside it
	Generation03   = "0.3"
	Generation02   = "0.2"
	Generation01   = "0.1"
	GenerationNone = "none" // the file is not a card
)
