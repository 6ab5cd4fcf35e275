export { createRuntime, type Ports } from './composition';
export { installLauncher, launcherCommand } from './connect/launcher';
export { watchWindows } from './mesh/known-windows';
export type * from './ports';
export { DEFAULT_HUB_PORT, DEFAULT_SILENCE_MS } from './product';
export type { Runtime } from './runtime';
export { StateFolder } from './state/state-folder';
