// Package cardtest makes the cards that the tests use.
package cardtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Signature is well formed, and verifies with no key.
const Signature = `[{"protected": "eyJhbGciOiJFUzI1NiIsImtpZCI6ImsxIiwidHlwIjoiSk9TRSJ9", "signature": "c2lnbmF0dXJl"}]`

const sound = `{
  "name": "Ferry Agent",
  "description": "Lists and books ferry crossings.",
  "version": "2.0.0",
  "supportedInterfaces": [
    {"url": "https://ferry.example.com/a2a", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
  ],
  "capabilities": {"streaming": true},
  "defaultInputModes": ["text/plain"],
  "defaultOutputModes": ["application/json"],
  "skills": [{"id": "sailings", "name": "Sailings", "description": "Lists the sailings of a day.", "tags": ["ferry"]}],
  "signatures": ` + Signature + `
}`

var shorthands = map[string][]string{
	"@0.3":  {"@0.2", `/protocolVersion="0.3.0"`, "/preferredTransport=JSONRPC"},
	"@0.2":  {"-/supportedInterfaces", `/url="https://ferry.example.com/a2a"`, `/protocolVersion="0.2.6"`},
	"@0.1":  {"@0.2", "-/protocolVersion", `/authentication={"schemes":["bearer"]}`},
	"@dual": {`/url="https://ferry.example.com/a2a"`, `/protocolVersion="1.0"`},
	"@bare": {"-/signatures"},
}

// Card returns a sound, signed 1.0 card with the changes of Change made. It panics on a change that makes no sense.
func Card(changes ...string) []byte { return Change([]byte(sound), changes...) }

// Change edits a JSON file, and writes it indented with sorted keys. A change is one of:
//
//	POINTER=VALUE   sets a value, which is JSON or else a string; a last step of "-" appends
//	-POINTER        removes one
//	@0.3 @0.2 @0.1 @dual @bare   makes the card one of that generation, or unsigned
//
// A pointer may be URL, or start with IF/, for the first interface.
func Change(data []byte, changes ...string) []byte {
	root, ok := decode(string(data))
	if !ok {
		panic("not JSON: " + string(data))
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(apply(root, changes)); err != nil {
		panic(err)
	}
	return out.Bytes()
}

func decode(text string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok = json.Valid([]byte(text)) && decoder.Decode(&value) == nil
	return value, ok
}

func apply(root any, changes []string) any {
	for _, change := range changes {
		if more, found := shorthands[change]; found {
			root = apply(root, more)
			continue
		}
		pointer, text, _ := strings.Cut(Expand(change), "=")
		pointer, remove := strings.CutPrefix(pointer, "-")
		if pointer == "URL" {
			pointer = "IF/url"
		}
		if rest, found := strings.CutPrefix(pointer, "IF/"); found {
			pointer = "/supportedInterfaces/0/" + rest
		}
		value, ok := decode(text)
		if !ok {
			value = text
		}
		root = set(root, strings.Split(pointer, "/")[1:], value, remove)
	}
	return root
}

func set(node any, steps []string, value any, remove bool) any {
	if len(steps) == 0 {
		return value
	}
	last := remove && len(steps) == 1
	if list, isList := node.([]any); isList {
		if steps[0] == "-" {
			return append(list, value)
		}
		i, err := strconv.Atoi(steps[0])
		if err != nil {
			panic(err)
		}
		if last {
			return slices.Delete(list, i, i+1)
		}
		list[i] = set(list[i], steps[1:], value, remove)
		return list
	}
	object, _ := node.(map[string]any)
	if object == nil {
		object = map[string]any{}
	}
	if _, has := object[steps[0]]; last && !has {
		panic(fmt.Sprintf("no member %q to remove", steps[0]))
	} else if last {
		delete(object, steps[0])
	} else {
		object[steps[0]] = set(object[steps[0]], steps[1:], value, remove)
	}
	return object
}

var randomMark = regexp.MustCompile(`«(HEX|CAPS)?(\d+)»`)

// Expand replaces «N», «HEXN» and «CAPSN» by N made-up characters, so that no file holds what looks like a credential.
// The same mark gives the same characters.
func Expand(text string) string {
	return randomMark.ReplaceAllStringFunc(text, func(mark string) string {
		parts := randomMark.FindStringSubmatch(mark)
		alphabet := map[string]string{
			"":     "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
			"HEX":  "0123456789abcdef",
			"CAPS": "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567",
		}[parts[1]]
		length, _ := strconv.Atoi(parts[2])
		source, made := rand.New(rand.NewPCG(uint64(length), 7)), make([]byte, length)
		for i := range made {
			made[i] = alphabet[source.IntN(len(alphabet))]
		}
		return string(made)
	})
}
