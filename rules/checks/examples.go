package checks

// Parts of the rules' examples.
const (
	interfaceAt     = `"supportedInterfaces": [{"url": `
	ferryInterface  = interfaceAt + `"https://ferry.example.com/a2a", `
	speaksJSONRPC   = `"protocolBinding": "JSONRPC", "protocolVersion": "1.0"}]`
	soundInterfaces = ferryInterface + speaksJSONRPC

	sailingsSkill = `"skills": [{"id": "sailings", "name": "Sailings", "description": "Lists the sailings of a day."`
	soundSkills   = sailingsSkill + `, "tags": ["ferry"]}]`

	soundSignatures = `"signatures": [{"protected": "eyJhbGciOiJFUzI1NiIsImtpZCI6ImsxIiwidHlwIjoiSk9TRSJ9", ` +
		`"signature": "c2lnbmF0dXJl"}]`

	signedExample = "// as signed:\n" + `"version": "2.0.0"` + "\n// now:\n"
)
