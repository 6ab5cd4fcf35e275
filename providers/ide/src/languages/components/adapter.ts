// Svelte, Vue and Astro: files of markup around TypeScript, each kind with a server of its own.
import { isServedByPlugin } from '../../internals/tsserver';
import type { Adapter } from '../adapter';
import { TYPESCRIPT_ADAPTER } from '../typescript/adapter';
import { componentSymbols } from '../typescript/symbols';

const { extensions = [], neighbours = [], importRules, syntax, direct } = TYPESCRIPT_ADAPTER;

export const COMPONENTS = ['svelte', 'vue', 'astro'].map((name): Adapter => ({
  name,
  languageIds: [name],
  extensions: [`.${name}`],
  neighbours: [...extensions, ...neighbours].filter((ending) => ending !== `.${name}`),
  configuration: /config[^\\/]*\.(json|[cm]?[jt]s)$/,
  syntax: { ...syntax, isEmbedded: true },
  symbols: componentSymbols,
  // Vue's type errors come from TypeScript's own server, through a plugin.
  direct: { ...direct!, serves: isServedByPlugin },
  reportsOnce: true,
  importRules,
}));
