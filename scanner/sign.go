package scanner

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"cardscan/rules"
	"cardscan/scanner/internal/source"
)

// SignOptions are the flags of the sign command.
type SignOptions struct {
	Key     string // a file with a PEM or JWK private key
	KeyID   string
	JWKSOut string // a key set to add the public key to; may be empty
}

// Sign adds a signature over the whole card to the one file in options.Paths, and says on log which SDKs will not verify it.
func Sign(options Options, sign SignOptions, log io.Writer) error {
	w, err := locate(options)
	if err != nil {
		return err
	}
	defer w.close()
	// Not the whole policy: the key set that it names may be the one about to be written.
	if err := w.loadConfig(w.files); err != nil {
		return err
	}
	if err := w.resolveScope(); err != nil {
		return err
	}
	if len(w.Paths) != 1 || len(w.scope.named) != 1 || sign.KeyID == "" {
		return errors.New("sign takes one card file, a key and a kid")
	}
	key, err := source.ReadFile(w.absolute(sign.Key), rules.MaxKeysSize)
	var signer *rules.Signer
	if err == nil {
		signer, err = rules.NewSigner(key, sign.KeyID)
	}
	if err != nil && (len(sign.Key) > 255 || strings.ContainsAny(sign.Key, "{\n")) {
		return errors.New("--key takes the name of a file, not the key itself")
	} else if err != nil {
		return fmt.Errorf("the key %s: %w", rules.Printable(sign.Key), err)
	}

	out := journal{log: log}
	err = w.eachCard(&out, func(t target, card *rules.Card) error {
		data, warnings, err := signer.Sign(card)
		if err != nil {
			return fmt.Errorf("cannot be signed: %w", err)
		}
		if sign.JWKSOut != "" {
			if err := w.publish(signer, sign.JWKSOut, &out); err != nil {
				return fmt.Errorf("not signed, as --jwks-out failed: %w", err)
			}
		}
		if err := t.rewrite(data); err != nil {
			return err
		}
		out.say("signed %s with the key %s", w.show(t.path), rules.Quote(sign.KeyID))
		for _, warning := range warnings {
			out.say("  warning: %s", warning)
		}
		return w.sayIfStale(t, card, data, &out)
	})
	return cmp.Or(err, out.end())
}

// publish adds the public key to a key set, and keeps the other keys in it.
func (w *workspace) publish(signer *rules.Signer, name string, out *journal) error {
	_, set, err := w.readNamed(w.files, name, rules.MaxKeysSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	set, displaced, err := signer.AddPublicKey(set)
	if err == nil {
		err = w.writeNamed(name, set)
	}
	if err != nil {
		return err
	}
	out.say("wrote the public key to %s", name)
	if displaced {
		out.say("  warning: it takes the place of another key with that kid, whose signatures no longer verify")
	}
	return nil
}
