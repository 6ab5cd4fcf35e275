export { createRuntime, type Ports } from './composition';
export type * from './ports';
export { DEFAULT_HUB_PORT, DEFAULT_SILENCE_MS } from './product';
export type { Runtime } from './runtime';
export { StateFolder } from './state/state-folder';
