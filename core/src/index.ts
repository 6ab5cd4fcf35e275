export { createRuntime, type Ports } from './composition';
export { installLauncher, launcherCommand } from './connect/launcher';
export { watchWindows } from './mesh/known-windows';
export type * from './ports';
export { DEFAULT_HUB_PORT, DEFAULT_SILENCE_MS } from './product';
export { describeOutcome, formatDuration, type RecordEntry } from './record/entry';
export type { Runtime } from './runtime';
export { describeAllowance, type Allowance } from './state/allowances';
export { StateFolder } from './state/state-folder';
