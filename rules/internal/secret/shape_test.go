package secret

import (
	"math/rand/v2"
	"testing"
)

func TestIdentifiersAreNoTokens(t *testing.T) {
	for _, text := range []string{
		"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",
		"hf_XLMRobertaForSequenceClassification",
		"hf_GPT2DoubleHeadsModelWithLanguageModeling",
		"hf_StableDiffusionXLControlNetInpaintPipeline",
		"ghp_PullRequestReviewCommentCreatedEvent",
		"npm_InstallDependenciesFromLockfileOnlyMode",
		"glagent-kubernetes-cluster-connection",
		"glpat-personal-access-token-rotation",
		"xoxb-slack-bot-token-from-settings",
		"sk_test_CheckoutSessionCompleted",
		"hvs.secrets_engine_configuration_reader",
		"Bearer OAuth2AccessTokenProviderFactory",
	} {
		if matches := Find(text); len(matches) > 0 {
			t.Errorf("%s is taken for %s", text, matches[0].Name)
		}
	}
}

// The shortest tokens are the likeliest to read as words by chance.
func TestGeneratedTokensAreNotTakenForWords(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	source := rand.New(rand.NewPCG(1, 2))
	for _, format := range []struct {
		prefix, alphabet string
		length           int
	}{
		{"glpat-", letters + "0123456789_-", 20},
		{"hf_", letters, 34},
		{"sk_live_", letters + "0123456789", 24},
	} {
		for range 10_000 {
			token := []byte(format.prefix)
			for range format.length {
				token = append(token, format.alphabet[source.IntN(len(format.alphabet))])
			}
			if madeOfWords(string(token)) {
				t.Errorf("%s is taken for words", token)
			}
		}
	}
}
