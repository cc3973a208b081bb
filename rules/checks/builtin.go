// Package checks has cardscan's own rules, one to a file, and makes those of a config. It is not for other programs.
package checks

import (
	"sync"

	"cardscan/rules/analysis"
)

// Builtin returns cardscan's own rules, in order of id.
var Builtin = sync.OnceValue(func() *analysis.Set {
	return analysis.NewSet(
		&noInterfaces, &noProtocolVersion, &insecureURL, &unroutableURL, &generationsDisagree,
		&unsigned, &signatureHeader, &steeringText, &pinMismatch, &credential,
		&noSkills, &unreadableJSON, &missingEssential, &missingRequired, &wrongType,
		&misspeltField, &mixedGeneration, &misspeltBinding, &badVersion, &badMediaType,
		&duplicateEntry, &undefinedScheme, &weakAuth, &suspectEndpoint, &hiddenText,
		&suspectText, &signatureInvalid, &unsignedContent, &breakingChange, &unpinned,
		&stalePolicy, &twinDrift, &pinChanged, &uncheckedCard, &noClient,
		&requiredClient, &requirement, &badLink, &copiedPrompt, &serverDisagrees,
	)
})
