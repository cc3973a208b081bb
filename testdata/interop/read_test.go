package interop

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/google/go-cmp/cmp"
)

// access is where a card says to call and how to authenticate. It is decoded from the 1.0 JSON
// that an SDK writes after reading the card, so it holds only what that SDK understood.
type access struct {
	SupportedInterfaces  []struct{ URL, ProtocolBinding, ProtocolVersion string }
	Capabilities         struct{ ExtendedAgentCard bool }
	SecuritySchemes      map[string]map[string]scheme // by name, then by type
	SecurityRequirements []requirement
	Skills               []struct {
		ID                   string
		SecurityRequirements []requirement
	}
}

type scheme struct {
	Description, Location, Name, Scheme, BearerFormat, OpenIDConnectURL, OAuth2MetadataURL string

	Flows map[string]struct {
		AuthorizationURL, TokenURL, RefreshURL string
		Scopes                                 map[string]string
	}
}

type requirement struct {
	Schemes map[string]struct{ List []string }
}

// Equal takes `{}` for `{"schemes": {}}`: the SDKs spell anonymous access differently.
func (r requirement) Equal(other requirement) bool {
	return len(r.Schemes)+len(other.Schemes) == 0 || cmp.Equal(r.Schemes, other.Schemes)
}

// wanted decodes an expectation strictly, so that no part of it goes unchecked.
func wanted(t *testing.T, data []byte) access {
	t.Helper()
	var want access
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	check(t, decoder.Decode(&want))
	return want
}

func expectAccess(t *testing.T, reader string, written []byte, want access) {
	t.Helper()
	if diff := cmp.Diff(want, decode[access](t, written)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", reader, diff)
	}
}

func expectBothRead(t *testing.T, path string, want access) {
	t.Helper()
	card, err := agentcard.DefaultCardParser(readFile(t, path))
	check(t, err)
	expectAccess(t, "the Go SDK", encode(t, card), want)
	expectAccess(t, "the JS SDK", js(t, "read", path), want)
}

func expectCompatReads(t *testing.T, path string, want access) {
	t.Helper()
	card, err := a2av0.NewAgentCardParser()(readFile(t, path))
	check(t, err)
	expectAccess(t, "the Go SDK's 0.3 reader", encode(t, card), want)
}

// Each card in cards/older has its expectation under the same name in cards/want.
func TestSDKsReadMigratedCards(t *testing.T) {
	files, err := os.ReadDir(filepath.Join("cards", "older"))
	check(t, err)
	for _, file := range files {
		name := file.Name()
		want := wanted(t, readFile(t, filepath.Join("cards", "want", name)))
		t.Run(name+"/dual", func(t *testing.T) {
			card := copyCard(t, filepath.Join("older", name))
			cardscan(t, card, "fix", "--migrate")
			expectBothRead(t, card, want)
			expectCompatReads(t, card, want)
		})
		t.Run(name+"/drop-legacy", func(t *testing.T) {
			card := copyCard(t, filepath.Join("older", name))
			cardscan(t, card, "fix", "--migrate", "--drop-legacy")
			expectBothRead(t, card, want)
			expectCompatReads(t, card, want)
		})
	}
}

func TestSDKsReadNewCards(t *testing.T) {
	for name, test := range map[string]struct{ flags, want string }{
		"defaults": {"", `{
			"supportedInterfaces": [
				{"url": "https://ferry.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
			"securitySchemes": {
				"bearer": {"httpAuthSecurityScheme": {"scheme": "bearer"}},
				"api-key": {"apiKeySecurityScheme": {"location": "header", "name": "X-API-Key"}}},
			"securityRequirements": [{"schemes": {"bearer": {}}}, {"schemes": {"api-key": {}}}],
			"skills": [{"id": "prd-to-product"}, {"id": "code-review"}, {"id": "testing"}, {"id": "deployment"}]}`},
		"mtls over gRPC": {"--binding GRPC --auth mtls --skill sailings", `{
			"supportedInterfaces": [
				{"url": "https://ferry.example.com/a2a", "protocolBinding": "GRPC", "protocolVersion": "1.0"}],
			"securitySchemes": {"mtls": {"mtlsSecurityScheme": {"description": "A client certificate."}}},
			"securityRequirements": [{"schemes": {"mtls": {}}}],
			"skills": [{"id": "sailings"}]}`},
		"dual 0.3": {"--protocol 0.3 --binding HTTP+JSON --auth basic,api-key --skill sailings", `{
			"supportedInterfaces": [
				{"url": "https://ferry.example.com/a2a", "protocolBinding": "HTTP+JSON", "protocolVersion": "0.3"}],
			"securitySchemes": {
				"basic": {"httpAuthSecurityScheme": {"scheme": "basic"}},
				"api-key": {"apiKeySecurityScheme": {"location": "header", "name": "X-API-Key"}}},
			"securityRequirements": [{"schemes": {"basic": {}}}, {"schemes": {"api-key": {}}}],
			"skills": [{"id": "sailings"}]}`},
		"dual OAuth": {"--protocol 0.3 --token-url https://id.example.com/t --scope book=Book --skill sailings", `{
			"supportedInterfaces": [
				{"url": "https://ferry.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "0.3"}],
			"securitySchemes": {"oauth2": {"oauth2SecurityScheme": {"flows": {
				"clientCredentials": {"tokenUrl": "https://id.example.com/t", "scopes": {"book": "Book"}}}}}},
			"securityRequirements": [{"schemes": {"oauth2": {"list": ["book"]}}}],
			"skills": [{"id": "sailings"}]}`},
		"dual 0.2 without authentication": {"--protocol 0.2 --auth none --skill sailings", `{
			"supportedInterfaces": [
				{"url": "https://ferry.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "0.2"}],
			"skills": [{"id": "sailings"}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			args := strings.Fields("new --name Ferry --url https://ferry.example.com/a2a " + test.flags)
			card := tempFile(t, "card.json", run(t, t.TempDir(), binary, args...))
			want := wanted(t, []byte(test.want))
			expectBothRead(t, card, want)
			expectCompatReads(t, card, want)
		})
	}
}
