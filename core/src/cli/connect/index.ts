export { ClientConfig } from './client-config';
export { CLIENTS } from './clients';
export { Connection } from './connection';
export { agentsToOffer, findAgents } from './found-agents';
