package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"cardscan/rules"
	"cardscan/rules/safetext"
	"cardscan/rules/signature"
	"cardscan/scanner/internal/safefile"
	"cardscan/scanner/internal/scan"
	"cardscan/scanner/internal/snapshot"
	"cardscan/scanner/internal/source"
	"cardscan/scanner/internal/workspace"
)

// SignOptions says what Sign does. It needs a Key with its KeyID, or Drop, or both.
type SignOptions struct {
	Key     string // a file with a PEM or JWK private key
	KeyID   string
	JWKSOut string // a key set to add the public key to; may be empty
	Drop    string // the id of a key whose signature is removed; may be empty
}

// SignResult says what Sign did.
type SignResult struct {
	Cards        []SignedCard
	KeyPublished bool // the public key was written to SignOptions.JWKSOut
	KeyDisplaced bool // it took the place of another key with its id, whose signatures no longer verify
}

// SignedCard says what Sign did with one card.
type SignedCard struct {
	Card    string
	Err     error // why the card is as it was
	InCode  bool  // the card was left alone, because it is declared in a source file
	Remote  bool  // it was left alone, because it is the copy of a card that is published elsewhere
	Signed  bool
	Dropped bool // it had a signature by SignOptions.Drop

	Warnings []string          // which official SDKs will not verify the new signature, and why; printable
	Others   []signature.State // its other signatures that fail, or for which no key is at hand
	StalePin string            // the path of the card's pin, if the change has made that stale

	// Unverified says that the configuration has keys for the card, and that none of them verifies it after the change.
	Unverified bool
}

// Sign adds a signature over the whole card to each selected JSON card, in place of any by the same key id.
// A card that fails does not stop the others.
func Sign(ctx context.Context, s *scan.Selection, signer *signature.Signer, options SignOptions) (*SignResult, error) {
	run := signing{Selection: s, options: options, signer: signer}
	isRemote := remoteCopies(s.Now)
	err := scan.EachCard(ctx, s, func(t snapshot.Target, e snapshot.Entry) error {
		if snapshot.IsForAnotherTool(t, e.Card) {
			return nil
		}
		result := SignedCard{Card: e.ID.String(), InCode: e.ID.Anchor != ""}
		// A user who names the file may be its publisher, with "remote" only to watch the server.
		result.Remote = isRemote(t) && !t.Named
		if !result.InCode && !result.Remote {
			result.Err = run.sign(ctx, t, e, &result)
		}
		run.result.Cards = append(run.result.Cards, result)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &run.result, nil
}

// ReadSigner returns nil if the options only drop a signature.
func ReadSigner(w *workspace.Workspace, options SignOptions) (*signature.Signer, error) {
	switch {
	case options.Key == "" && options.KeyID == "" && options.JWKSOut == "" && options.Drop != "":
		return nil, nil
	case options.Key == "" || options.KeyID == "":
		return nil, errors.New("signing takes a key and its id")
	case options.KeyID == options.Drop:
		return nil, errors.New("the signature to drop is the one to add")
	}
	key, err := source.ReadFile(w.Paths.Absolute(options.Key), signature.MaxKeysSize)
	var signer *signature.Signer
	if err == nil {
		signer, err = signature.NewSigner(key, options.KeyID)
	}
	switch {
	case err == nil:
		return signer, nil
	case len(options.Key) > 255 || strings.ContainsAny(options.Key, "{\n"): // it must not be printed
		return nil, errors.New("the key is given by the name of a file, not as the key itself")
	}
	return nil, fmt.Errorf("the key %s: %w", safetext.Printable(options.Key), err)
}

type signing struct {
	*scan.Selection
	options SignOptions
	signer  *signature.Signer // may be nil

	result    SignResult
	published *rules.Keys // the set at SignOptions.JWKSOut, as it was written
}

func (r *signing) sign(ctx context.Context, t snapshot.Target, e snapshot.Entry, result *SignedCard) (err error) {
	if err := e.Card.Err(); err != nil {
		return fmt.Errorf("cannot be signed: %w", err)
	}
	card := e.Card
	var data []byte
	if r.options.Drop != "" {
		data = signature.Drop(card, r.options.Drop)
	}
	dropped := data != nil
	if dropped {
		card = rules.Parse(data)
	}
	if r.signer != nil {
		if data, result.Warnings, err = r.signer.Sign(card); err != nil {
			return fmt.Errorf("cannot be signed: %w", err)
		}
		if err := r.publish(ctx); err != nil {
			return fmt.Errorf("not signed, because the public key could not be added: %w", err)
		}
	}
	if data == nil {
		return nil
	}
	if err := rewrite(t, e.Card, data); err != nil {
		return err
	}
	result.Signed = r.signer != nil
	result.Dropped = dropped
	card = rules.Parse(data)
	keys := r.keysFor(t.Path)
	verifies := func(s signature.State) bool { return s.Status == rules.SignatureVerified }
	result.Others = slices.DeleteFunc(signature.States(card, r.published, keys), func(s signature.State) bool {
		return verifies(s) || result.Signed && s.KeyID == r.options.KeyID
	})
	result.Unverified = keys != nil && !slices.ContainsFunc(signature.States(card, keys), verifies)
	result.StalePin, err = stalePin(r.Now.Pins, e, card)
	return err
}

// publish adds the public key to its key set, once, and keeps the other keys in it.
func (r *signing) publish(ctx context.Context) error {
	name := r.options.JWKSOut
	if name == "" || r.result.KeyPublished {
		return nil
	}
	set, err := r.Workspace.Paths.Read(r.Now.Files, name, signature.MaxKeysSize)
	var displaced bool
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		set, displaced, err = r.signer.AddPublicKey(set)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", safetext.Printable(name), err)
	}
	if err := r.Workspace.Write(ctx, name, safefile.Bytes(set)); err != nil {
		return err
	}
	r.result.KeyPublished = true
	r.result.KeyDisplaced = displaced
	r.published, err = rules.ParseKeys(set)
	return err
}

// keysFor returns nil if the card has no key set that can be read. That only leaves its signatures unchecked.
func (r *signing) keysFor(card string) (keys *rules.Keys) {
	if path := r.Now.Policy.KeySetOf(card); path != "" {
		data, _ := source.Read(r.Now.Files, path, signature.MaxKeysSize)
		keys, _ = rules.ParseKeys(data)
	}
	return keys
}
