// The JS clients' side of TestTablesAgreeWithTheClients: `node call.js FILE...` prints, for each card,
// what each client did. Every request is answered in memory.
import { readFileSync } from 'node:fs';
import * as current from '@a2a-js/sdk/client';
import * as old from 'a2a-js-sdk-0.3/client';

const site = 'https://cards.invalid';
let served, request;

globalThis.fetch = async (url, init) => {
  if (String(url).startsWith(site)) return new Response(served);
  request = { url: String(url), body: init?.body ?? '', version: new Headers(init?.headers).get('A2A-Version') ?? '' };
  return new Response('', { status: 503 });
};

const compat = { legacyCompat: { enabled: true } };
const setups = {
  'js-0.3': { sdk: old, resolver: new old.DefaultAgentCardResolver(), requirements: 'security' },
  'js-1.0': { sdk: current, resolver: new current.DefaultAgentCardResolver(), requirements: 'securityRequirements' },
  'js-1.0-compat': {
    sdk: current,
    resolver: new current.DefaultAgentCardResolver(compat),
    transports: [new current.JsonRpcTransportFactory(compat), new current.RestTransportFactory(compat)],
    requirements: 'securityRequirements',
  },
};

const namesScheme = (requirement) => Object.keys(requirement?.schemes ?? requirement ?? {}).length > 0;

async function attempt({ sdk, resolver, transports, requirements }) {
  let card, client;
  const cardResolver = { resolve: async (...args) => (card = await resolver.resolve(...args)) };
  const options = { transports: transports ?? sdk.ClientFactoryOptions.default.transports, cardResolver };
  try {
    client = await new sdk.ClientFactory(options).createFromUrl(site);
  } catch {
    return { status: card === undefined ? 'unreadable' : 'no-transport' };
  }
  request = null;
  await client.getTask({ id: 'task' }).catch(() => {});
  const seesRequirement = Array.isArray(card[requirements]) && card[requirements].some(namesScheme);
  return { status: 'calls', request, seesRequirement };
}

const results = [];
for (const file of process.argv.slice(2)) {
  served = readFileSync(file);
  const byClient = {};
  for (const [id, setup] of Object.entries(setups)) byClient[id] = await attempt(setup);
  results.push(byClient);
}
console.log(JSON.stringify(results));
