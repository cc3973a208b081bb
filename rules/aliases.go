package rules

import (
	"cardscan/rules/analysis"
	"cardscan/rules/card"
	"cardscan/rules/checks"
	"cardscan/rules/compare"
	"cardscan/rules/fix"
	"cardscan/rules/pin"
	"cardscan/rules/signature"
)

//revive:disable:exported Each name is documented in its own package.

type (
	Call           = card.Call
	Card           = card.Card
	Endpoint       = card.Endpoint
	Excerpt        = card.Excerpt
	File           = card.File
	Problem        = card.Problem
	Skill          = card.Skill
	Unchecked      = card.Unchecked
	ConfigMistake  = analysis.ConfigMistake
	Edit           = analysis.Edit
	Field          = analysis.Field
	Finding        = analysis.Finding
	Host           = analysis.Host
	IdleIgnore     = analysis.IdleIgnore
	Input          = analysis.Input
	OrphanPin      = analysis.OrphanPin
	Related        = analysis.Related
	RemovedCard    = analysis.RemovedCard
	Requirements   = analysis.Requirements
	Rule           = analysis.Rule
	RuleSet        = analysis.Set
	Settings       = analysis.Settings
	Severity       = analysis.Severity
	Summary        = analysis.Summary
	Tree           = analysis.Tree
	UncheckedFile  = analysis.UncheckedFile
	Custom         = checks.Custom
	CustomError    = checks.CustomError
	Change         = compare.Change
	FixOptions     = fix.Options
	Fixed          = fix.Result
	Pin            = pin.Pin
	Keys           = signature.Keys
	SignatureState = signature.State
	Signer         = signature.Signer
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
	MaxCardValues      = card.MaxValues
	Off                = analysis.Off
	Low                = analysis.Low
	Med                = analysis.Med
	High               = analysis.High
	None               = analysis.None
	MaxPinSize         = pin.MaxSize
	PinNone            = pin.None
	PinMatch           = pin.Match
	PinMismatch        = pin.Mismatch
	MaxKeysSize        = signature.MaxKeysSize
	SignatureNone      = signature.None
	SignatureUnchecked = signature.Unchecked
	SignatureVerified  = signature.Verified
	SignaturePartial   = signature.Partial
	SignatureInvalid   = signature.Invalid
)

var (
	CodeSearch          = card.CodeSearch
	ErrLanguageNotBuilt = card.ErrLanguageNotBuilt
	IsSource            = card.IsSource
	LanguageOf          = card.LanguageOf
	Parse               = card.Parse
	Read                = card.Read
	Unreadable          = card.Unreadable
	UnreadableInCode    = card.UnreadableInCode
	ParseAuth           = analysis.ParseAuth
	ParseClients        = analysis.ParseClients
	ParseField          = analysis.ParseField
	ParseHost           = analysis.ParseHost
	ParseSeverity       = analysis.ParseSeverity
	Builtin             = checks.Builtin
	ExplainText         = checks.ExplainText
	Diff                = compare.Diff
	Fix                 = fix.Card
	EncodePin           = pin.Encode
	ParsePin            = pin.Parse
	DropSignatures      = signature.Drop
	NewSigner           = signature.NewSigner
	ParseKeys           = signature.ParseKeys
	Signatures          = signature.States
)

// Check runs cardscan's own rules, as [RuleSet.Check] does. It returns the state of the card's signature.
func Check(in Input, emit func(Finding)) string { return Builtin().Check(in, emit).Signature }

// All lists cardscan's own rules in order of id.
func All() []Rule { return Builtin().Rules() }

// Lookup finds one of cardscan's own rules, as [RuleSet.Lookup] does.
func Lookup(name string) (Rule, error) { return Builtin().Lookup(name) }
