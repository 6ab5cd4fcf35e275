// Svelte, Vue and Astro: files of markup around TypeScript, each kind with a server of its own.
import type { Adapter } from '../adapter';
import { TYPESCRIPT_ADAPTER } from '../typescript/adapter';
import { componentSymbols } from '../typescript/symbols';

const { extensions = [], neighbours = [], importRules, syntax } = TYPESCRIPT_ADAPTER;

export const COMPONENTS = ['svelte', 'vue', 'astro'].map((name): Adapter => ({
  name,
  languageIds: [name],
  extensions: [`.${name}`],
  neighbours: [...extensions, ...neighbours].filter((ending) => ending !== `.${name}`),
  configuration: /config[^\\/]*\.(json|[cm]?[jt]s)$/,
  syntax: { ...syntax, isEmbedded: true },
  symbols: componentSymbols,
  importRules,
}));
