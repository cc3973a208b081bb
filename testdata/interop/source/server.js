// Serves a card with the official JS SDK on loopback, and prints its address.
import express from 'express';
import { A2A_PROTOCOL_VERSION, AgentCard } from '@a2a-js/sdk';
import { DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler } from '@a2a-js/sdk/server/express';

const host = 'tides.example.com';
const modes = ['text/plain'];
const shared = { version: '1.4.0', defaultInputModes: modes, defaultOutputModes: [...modes, 'application/json'] };
const skill = (id, name) => ({ id, name, description: `${name} for any port.`, tags: [id], examples: undefined });
const clientFlow = { tokenUrl: `https://${host}/token`, scopes: { read: 'Read tide tables' } };

const card = {
  ...shared,
  name: 'Tide Agent',
  description: 'Answers questions ' + 'about "tides".',
  provider: undefined,
  supportedInterfaces: ['JSONRPC', 'HTTP+JSON'].map((protocolBinding) => ({
    url: `https://${host}:${8443}/a2a`,
    protocolBinding,
    protocolVersion: A2A_PROTOCOL_VERSION,
  })),
  capabilities: { streaming: false },
  skills: [skill('table', 'Tide table')],
  securitySchemes: {
    bearer: { scheme: { $case: 'httpAuthSecurityScheme', value: { scheme: 'bearer', bearerFormat: 'JWT' } } },
    oauth: {
      scheme: {
        $case: 'oauth2SecurityScheme',
        value: {
          flows: { flow: { $case: 'clientCredentials', value: clientFlow } },
        },
      },
    },
  },
  securityRequirements: [{ schemes: { oauth: { list: ['read'] } } }],
};
card.capabilities.streaming = true;
card.skills.push(skill('moon', 'Moon phase'));

const handler = new DefaultRequestHandler(card, new InMemoryTaskStore(), {});
// The handler alone would send the SDK's in-memory form.
const agentCardProvider = async () => AgentCard.toJSON(await handler.getAgentCard());
const server = express()
  .use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider }))
  .listen(0, '127.0.0.1', () => console.log(`127.0.0.1:${server.address().port}`));
