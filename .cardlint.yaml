# cardscan's own settings, for the example monorepo. Every key is optional: see docs/configuration.md.
version: 1

severity:
  block: HIGH # at or above: exit status 1
  report: MED # below: silent

# Where to look for cards in source code. "true" is everywhere but in tests and vendored folders.
code: ["testdata/monorepo/**"]

# The fixtures of the SDK tests are not served.
exclude: ["**/node_modules/**", testdata/interop]

# Where each card's pin is. The first match wins; {name} is the card's folder.
pins:
  - cards: "testdata/monorepo/**"
    pin: "testdata/monorepo/pins/{name}.json"
  - cards: "**"
    pin: "pins/{dir}/{stem}.pin.json"

# Private on purpose.
allow-hosts: ["*.svc.cluster.local"]

# These cards must verify against these keys.
keys:
  - cards: "testdata/monorepo/agents/**"
    jwks: testdata/monorepo/keys/agents.jwks.json

overrides:
  - cards: "testdata/monorepo/**"
    rules:
      unpinned: HIGH # every card here needs a reviewed pin
  - cards: "testdata/monorepo/legacy/**"
    protocol: "0.3" # the oldest A2A generation allowed here
