package interop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const jsProgram = `import express from 'express';
%s
import { DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler } from '@a2a-js/sdk/server/express';

%s
const card = {%s};
const handler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {});
export const app = express().use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: %s }));
`

// jsRunner serves each program on loopback, and asks it for its card.
const jsRunner = `import { once } from 'node:events';
const cards = [];
for (const program of process.argv.slice(2)) {
  const server = (await import(program)).app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const reply = await fetch('http://127.0.0.1:' + server.address().port + '/.well-known/agent-card.json');
  cards.push(await reply.json());
  server.close();
}
console.log(JSON.stringify(cards));
`

func TestShowPrintsWhatGeneratedJSProgramsServe(t *testing.T) {
	skipWithoutJavaScript(t)
	const imports = "import { AgentCard } from '@a2a-js/sdk';\n" +
		"import { duplicateInterfacesForLegacy } from '@a2a-js/sdk/compat/v0_3';"
	for n, way := range []struct{ name, sdk, imports, provider string }{
		{"0.3", "a2a-js-sdk-0.3", "", "handler"},
		{"1.0 as it is", "@a2a-js/sdk", imports, "handler"},
		{"1.0 with legacyCompat", "@a2a-js/sdk", imports, "handler, legacyCompat: { enabled: true }"},
		{"1.0 through toJSON", "@a2a-js/sdk", imports, "async () => AgentCard.toJSON(card)"},
	} {
		t.Run(way.name, func(t *testing.T) {
			dir := t.TempDir()
			check(t, os.MkdirAll(filepath.Join(dir, "node_modules", "@a2a-js"), 0o700))
			for name, installed := range map[string]string{"@a2a-js/sdk": way.sdk, "express": "express"} {
				target, err := filepath.Abs(filepath.Join("node_modules", installed))
				check(t, err)
				check(t, os.Symlink(target, filepath.Join(dir, "node_modules", name)))
			}
			var programs []string
			for i := range *programCount {
				w := jsWriter{newWriter(n**programCount+i, way.imports != "")}
				w.whole = strings.Contains(way.provider, "legacyCompat") // which throws otherwise
				card := w.card()
				programs = append(programs, filepath.Join(dir, fmt.Sprintf("program%d.mjs", i)))
				writeFile(t, programs[i], fmt.Sprintf(jsProgram, way.imports, strings.Join(w.constants, ""), card, way.provider))
			}
			writeFile(t, filepath.Join(dir, "main.mjs"), jsRunner)
			compareWithShown(t, programs, run(t, dir, "node", append([]string{"main.mjs"}, programs...)...))
		})
	}
}

type jsWriter struct{ *writer }

func (w jsWriter) texts(value string) string {
	return "[" + w.several(func(int) string { return w.text(value) }) + "]"
}

// unlessWhole is for what legacyCompat serves only to a request for 1.0. Show prints it all the same.
func (w jsWriter) unlessWhole(member string) string {
	if w.whole {
		return ""
	}
	return member
}

func (w jsWriter) card() string {
	extensions := w.several(func(int) string {
		return "{" + w.some("uri: "+w.address("fares"), "required: "+w.flag(), "description: "+w.text("Fares."),
			"params: {"+w.some("pets: false", "decks: 2", "note: ''")+"}") + "}"
	})
	capabilities := w.some("streaming: "+w.flag(), "pushNotifications: "+w.flag(),
		w.unlessWhole(w.by("stateTransitionHistory: ", "extendedAgentCard: ")+w.flag()), "extensions: ["+extensions+"]")
	schemes := w.several(func(i int) string { return fmt.Sprintf("s%d: %s", i, w.scheme()) })
	return "name: 'Ferry', capabilities: {" + capabilities + "}, skills: [" + w.several(w.skill) + "], " +
		w.interfaces() + ", " + w.some(
		"description: "+w.text("Books crossings."), "version: "+w.text("1.0.0"),
		"iconUrl: "+pick(w.generator, w.address("icon.png"), "undefined"), "documentationUrl: "+w.address("docs"),
		"provider: {"+w.some("organization: "+w.text("Harbour"), "url: "+w.address("about"))+"}",
		"defaultInputModes: "+w.texts("text/plain"), "defaultOutputModes: "+w.texts("application/json"),
		"securitySchemes: {"+schemes+"}", w.requirements(), "signatures: []", w.unlessWhole("harbour: 'north'"))
}

func (w jsWriter) binding() string { return pick(w.generator, "'JSONRPC'", "'HTTP+JSON'", "'GRPC'") }

func (w jsWriter) interfaces() string {
	if !w.v1 {
		additional := w.several(func(int) string {
			return "{url: " + w.address("more") + ", transport: " + w.binding() + "}"
		})
		return "url: " + w.address("a2a") + ", additionalInterfaces: [" + additional + "]" +
			pick(w.generator, ", protocolVersion: '0.3.0'", "") + pick(w.generator, ", preferredTransport: 'JSONRPC'", "")
	}
	list := "[" + w.several(func(i int) string {
		return "{" + w.some("url: "+w.address(fmt.Sprint("a2a/", i)), "protocolBinding: "+w.binding(),
			"tenant: "+w.text("north"), "protocolVersion: "+pick(w.generator, "'1.0'", "'0.3'", "'0.3.0'", "'0.2'")) + "}"
	}) + "]"
	if w.whole {
		list = "[{url: " + w.address("a2a") + ", protocolBinding: 'JSONRPC', protocolVersion: '1.0'}, ..." + list + "]"
	}
	if w.whole || w.oneIn(2) {
		list = "duplicateInterfacesForLegacy(" + list + ", [" + w.some("'JSONRPC'", "'HTTP+JSON'") + "])"
	}
	return "supportedInterfaces: " + list
}

func (w jsWriter) skill(i int) string {
	return "{" + w.some("id: "+w.text(fmt.Sprint("skill", i)), "name: "+w.text("Sailings"),
		"description: "+w.text("Lists sailings."), "tags: "+w.texts("ferry"), "examples: "+w.texts("When?"),
		"inputModes: "+w.texts("text/plain"), w.requirements()) + "}"
}

func (w jsWriter) requirements() string {
	return w.by("security: [", "securityRequirements: [") + w.several(func(int) string {
		return w.by("{"+w.some("s0: ['read']", "s1: []")+"}",
			"{schemes: {"+w.some("s0: {list: ['read']}", "s1: {list: []}")+"}}")
	}) + "]"
}

func (w jsWriter) scheme() string {
	flow := "{" + w.some("tokenUrl: "+w.address("token"), "refreshUrl: "+w.address("new"),
		"scopes: {"+w.some("read: "+w.text("Reads."))+"}") + "}"
	kinds := [][]string{
		{"apiKey", "apiKeySecurityScheme", "name: " + w.text("X-Key"), w.by("in", "location") + ": 'header'"},
		{"http", "httpAuthSecurityScheme", "scheme: 'bearer'", "bearerFormat: " + w.text("JWT")},
		{"openIdConnect", "openIdConnectSecurityScheme", "openIdConnectUrl: " + w.address("id")},
		{"mutualTLS", "mtlsSecurityScheme"},
		{"oauth2", "oauth2SecurityScheme", w.by("flows: {clientCredentials: "+flow+"}",
			"flows: {flow: {$case: 'clientCredentials', value: "+flow+"}}")},
	}
	kind := kinds[w.IntN(len(kinds))]
	members := w.some(append(kind[2:], "description: "+w.text("Ask the office."))...)
	return w.by("{type: '"+kind[0]+"', "+members+"}", "{scheme: {$case: '"+kind[1]+"', value: {"+members+"}}}")
}
