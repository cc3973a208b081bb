// Runs an agent on the official JS SDK on loopback, and prints its address. It exits if its executor is entered.
// Usage: node probe.js 1.3|0.3 [FAULT]
import express from 'express';

const [release, fault] = process.argv.slice(2);
const name = release === '0.3' ? 'a2a-js-sdk-0.3' : '@a2a-js/sdk';
const { DefaultRequestHandler, InMemoryTaskStore } = await import(`${name}/server`);
const { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } = await import(`${name}/server/express`);

const skill = (id) => ({ id, name: id, description: `Gives the ${id} for any port.`, tags: [id] });
const common = {
  name: 'Tide Agent',
  description: 'Answers questions about tides.',
  version: '1.4.0',
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [skill('table')],
};

function cardAt(origin) {
  const paths = { JSONRPC: `${origin}/a2a`, 'HTTP+JSON': `${origin}/rest` };
  if (release === '0.3') {
    return {
      ...common,
      url: paths.JSONRPC,
      preferredTransport: 'JSONRPC',
      protocolVersion: '0.3.0',
      additionalInterfaces: Object.entries(paths).map(([transport, url]) => ({ transport, url })),
      capabilities: { streaming: true, pushNotifications: true },
      supportsAuthenticatedExtendedCard: true,
    };
  }
  return {
    ...common,
    supportedInterfaces: (fault === 'only-1.0' ? ['1.0'] : ['1.0', '0.3']).flatMap((protocolVersion) =>
      Object.entries(paths).map(([protocolBinding, url]) => ({ url, protocolBinding, protocolVersion }))),
    capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: true, extensions: [] },
    securitySchemes: {},
    securityRequirements: [],
    signatures: [],
    skills: [{ ...skill('table'), examples: [], inputModes: [], outputModes: [], securityRequirements: [] }],
  };
}

const app = express();
const server = app.listen(0, '127.0.0.1', () => {
  const address = `127.0.0.1:${server.address().port}`;
  const card = cardAt(`http://${address}`);
  const handled = fault === 'streaming' ? { ...card, capabilities: { ...card.capabilities, streaming: false } } : card;
  const extended = async () => ({ ...card, skills: [...card.skills, { ...card.skills[0], ...skill('forecast') }] });
  const executor = { execute: () => process.exit(1), cancelTask: () => process.exit(1) };
  const requestHandler = new DefaultRequestHandler(handled, new InMemoryTaskStore(), executor,
    undefined, undefined, undefined, fault === 'extended' ? undefined : extended);
  const options = { requestHandler, userBuilder: UserBuilder.noAuthentication, legacyCompat: { enabled: true } };

  app.use('/.well-known/agent-card.json', agentCardHandler({ ...options, agentCardProvider: async () => card }));
  if (fault === 'guarded') {
    app.use((request, response) => response.sendStatus(401));
  }
  const legacyCompat = { enabled: fault !== 'compat' };
  app.use(fault === 'path' ? '/rpc' : '/a2a', jsonRpcHandler({ ...options, legacyCompat }));
  if (fault !== 'rest') {
    app.use('/rest', restHandler(options));
  }
  console.log(address);
});
