package scanner

import (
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
type PolicyError = workspace.PolicyError

// LiveCard is a card as a running server gave it.
type LiveCard = snapshot.LiveCard

// Which clients get a LiveCard, where a server has two.
const (
	CurrentClients = snapshot.CurrentClients
	OlderClients   = snapshot.OlderClients
)

// What a scan gives.
type (
	Result     = scan.Result
	CardResult = scan.CardResult
	Outline    = scan.Outline
	NotChecked = scan.NotChecked
	Omission   = scan.Omission
)

// What Session.List and the reviews give.
type (
	Inventory   = inventory.Inventory
	Agent       = inventory.Agent
	Review      = review.Review
	AgentChange = review.AgentChange
	FileChange  = review.FileChange
)

// What the commands that write take and give.
type (
	PinnedCard     = pinning.PinnedCard
	PrunedPin      = pinning.PrunedPin
	FixOptions     = edit.FixOptions
	FixedCard      = edit.FixedCard
	SignOptions    = edit.SignOptions
	SignResult     = edit.SignResult
	SignedCard     = edit.SignedCard
	BaselineResult = edit.BaselineResult
	InitResult     = edit.InitResult
	ConfigAddition = edit.ConfigAddition
	Remote         = edit.Remote
	SavedCard      = edit.SavedCard
)
