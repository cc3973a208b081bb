package analysis

// Disagreement is something that a card says and its server does not do, as a probe or the source shows it.
type Disagreement struct {
	Pointer string   // of the claim in the card; "" is the whole card
	Level   Severity // the most that the evidence bears
	Message string
	Remedy  string
	Cause   string // a few fixed words, such as "push"; the fingerprint follows them and the place
}
