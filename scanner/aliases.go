package scanner

import (
	"cardscan/scanner/internal/config"
	"cardscan/scanner/internal/edit"
	"cardscan/scanner/internal/inventory"
	"cardscan/scanner/internal/pinning"
	"cardscan/scanner/internal/policy"
	"cardscan/scanner/internal/review"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/workspace"
)

// The verdicts.
const (
	Pass = scan.Pass // nothing is reported
	Warn = scan.Warn // findings, but none at the block level
	Fail = scan.Fail
)

// Errors that a caller may want to add its own advice to. Test for them with errors.Is.
var (
	ErrNoCards          = snapshot.ErrNoCards
	ErrNeedsGit         = workspace.ErrNeedsGit
	ErrNeedsReason      = pinning.ErrNeedsReason
	ErrConfigExists     = edit.ErrConfigExists
	ErrBaselineConflict = policy.ErrBaselineConflict
)

// PolicyError is a fault that the configuration, the baseline or a key set causes.
type PolicyError = policy.Error

// LiveCard is a card as a running server gave it.
type LiveCard = snapshot.LiveCard

// Which clients get a LiveCard, where a server has two.
const (
	CurrentClients = snapshot.CurrentClients
	OlderClients   = snapshot.OlderClients
)

// What a scan gives.
type (
	// Result is the outcome of a scan.
	Result = scan.Result
	// CardResult is what a scan learnt of one card.
	CardResult = scan.CardResult
	// Outline says which agent a card is for.
	Outline = scan.Outline
	// NotChecked says which parts of a card in code are not known.
	NotChecked = scan.NotChecked
	// Omission counts the findings past the most that one rule shows.
	Omission = scan.Omission
)

// What Session.List and the reviews give.
type (
	// Inventory is the agents of one version of the root.
	Inventory = inventory.Inventory
	// Agent is what an inventory or a review keeps of a card.
	Agent = inventory.Agent
	// Review is what a change does to the agents.
	Review = review.Review
	// AgentChange is what a change does to one agent.
	AgentChange = review.AgentChange
	// FileChange is another changed file that matters to the agents.
	FileChange = review.FileChange
)

// What the commands that write take and give.
type (
	// PinnedCard says what Session.Pin did with one card.
	PinnedCard = pinning.PinnedCard
	// PrunedPin says what Session.PrunePins did with one pin.
	PrunedPin = pinning.PrunedPin
	// FixOptions says how far Session.Fix goes.
	FixOptions = edit.FixOptions
	// FixedCard says what Session.Fix did with one card.
	FixedCard = edit.FixedCard
	// SignOptions says what Session.Sign does.
	SignOptions = edit.SignOptions
	// SignResult says what Session.Sign did.
	SignResult = edit.SignResult
	// SignedCard says what Session.Sign did with one card.
	SignedCard = edit.SignedCard
	// BaselineResult says what is in the baseline after it was written.
	BaselineResult = edit.BaselineResult
	// InitResult says what Session.Init or UpdateConfig wrote.
	InitResult = edit.InitResult
	// ConfigAddition is what a key of the configuration has gained.
	ConfigAddition = config.Addition
	// Remote is a card that is published somewhere else.
	Remote = edit.Remote
	// SavedCard says what Session.SaveCards did with one card.
	SavedCard = edit.SavedCard
)
