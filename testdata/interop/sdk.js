// The JS SDK's side of the tests: `node sdk.js COMMAND ARG...` prints the command's result as JSON.
import { createPrivateKey, createPublicKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { AgentCard, generateAgentCardSignature, verifyAgentCardSignature } from '@a2a-js/sdk';
import { DefaultAgentCardResolver } from '@a2a-js/sdk/client';

console.debug = console.error; // the SDK logs rejected signatures to standard output

const readJSON = (file) => JSON.parse(readFileSync(file, 'utf8'));

async function verifies(card, jwksFile) {
  const keys = new Map(readJSON(jwksFile).keys.map((key) => [key.kid, createPublicKey({ key, format: 'jwk' })]));
  try {
    await verifyAgentCardSignature(async (kid) => keys.get(kid))(card);
    return true;
  } catch (error) {
    if (error.message.startsWith('No valid signatures')) return false;
    throw error;
  }
}

const commands = {
  read: (file) => AgentCard.toJSON(AgentCard.fromJSON(readJSON(file))),

  verify: (file, jwksFile) => verifies(readJSON(file), jwksFile),

  async resolve(baseURL, jwksFile) {
    const card = await new DefaultAgentCardResolver().resolve(baseURL);
    // The resolver turns security schemes into an in-memory form, which the SDK's own verifier
    // then drops from the payload. Such a card verifies only once it is back in its wire form.
    const wire = card.securitySchemes ? AgentCard.toJSON(card) : card;
    return { card: wire, verified: await verifies(wire, jwksFile) };
  },

  sign(file, keyFile, alg, kid) {
    const key = createPrivateKey(readFileSync(keyFile));
    return generateAgentCardSignature(key, { alg, kid, typ: 'JOSE' })(readJSON(file));
  },
};

const [command, ...args] = process.argv.slice(2);
console.log(JSON.stringify(await commands[command](...args)));
