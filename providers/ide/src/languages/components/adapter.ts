// Svelte, Vue and Astro: files of markup around TypeScript, each kind with a server of its own.
import * as vscode from 'vscode';
import { DELAY_MS } from '../../delays';
import { isServedByPlugin } from '../../internals/tsserver';
import type { Adapter, Asker, BlindSpot } from '../adapter';
import { TYPESCRIPT_ADAPTER } from '../typescript/adapter';
import { componentSymbols } from '../typescript/symbols';

const { extensions = [], neighbours = [], importRules, syntax, direct } = TYPESCRIPT_ADAPTER;

const SVELTE_SETTINGS = ['enable', 'diagnostics.enable'].map(
  (it) => `svelte.plugin.typescript.${it}`,
);

export const COMPONENTS: Adapter[] = [
  {
    ...component('svelte'),
    reportsOnce: true,
    blindSpots: svelteBlindSpots,
    // Its server passes over a tsconfig.json outside the workspace.
    worktrees: { ...TYPESCRIPT_ADAPTER.worktrees, isServedAsGuest: (it) => it.isInWorkspace },
  },
  {
    ...component('vue'),
    // Its type errors come from TypeScript's own server, through a plugin.
    direct: { ...direct!, serves: isServedByPlugin },
    configuration: undefined,
    relayMs: DELAY_MS.relay.short,
  },
  { ...component('astro'), isUnproven: true },
];

function component(name: string): Adapter {
  return {
    name,
    languageIds: [name],
    extensions: [`.${name}`],
    neighbours: [...extensions, ...neighbours].filter((ending) => ending !== `.${name}`),
    // Its server learns of these from a watcher, and may not look at a component again unasked.
    configuration: /\.(json|[cm]?[jt]sx?)$/,
    syntax: { ...syntax, isEmbedded: true },
    symbols: componentSymbols,
    importRules,
    worktrees: TYPESCRIPT_ADAPTER.worktrees,
  };
}

function svelteBlindSpots(_asker: Asker, file: string): BlindSpot[] {
  const settings = vscode.workspace.getConfiguration(undefined, vscode.Uri.file(file));
  return SVELTE_SETTINGS.filter((key) => settings.get(key) === false).map((key) => ({
    reason: `Svelte's types are not checked, because the setting ${key} is off. Run svelte-check`,
  }));
}
