import path from 'node:path';
import { DELAY_MS } from '../delays';
import type { Adapter, DirectServer } from './adapter';
import { C } from './c/adapter';
import { COMPONENTS } from './components/adapter';
import { contributedLanguages } from './extensions';
import { genericAdapter } from './generic/adapter';
import { GO } from './go/adapter';
import { JAVA } from './java/adapter';
import { PYTHON } from './python/adapter';
import { RUST } from './rust/adapter';
import { TYPESCRIPT_ADAPTER } from './typescript/adapter';

/** The files that one language server analyses together, and their adapter. */
export interface Family extends Adapter {
  readonly extensions: readonly string[];
  readonly neighbours: readonly string[];
  readonly relayMs: number;
  isSource(file: string): boolean;
  isConfiguration(file: string): boolean;
}

const ADAPTERS = [TYPESCRIPT_ADAPTER, ...COMPONENTS, PYTHON, GO, RUST, C, JAVA];

/** Those whose adapters list their files' endings. The rest go by what is installed. */
const LISTED = ADAPTERS.flatMap((it) => (it.extensions ? family(it, it.extensions) : []));

export function familyOf(file: string): Family {
  const listed = LISTED.find((it) => it.isSource(file));
  if (listed) return listed;
  const adapter = adapterOf(languageOf(file) ?? '');
  const extensions = contributedLanguages()
    .filter(({ id }) => adapter.languageIds.includes(id))
    .flatMap(({ extensions = [] }) => extensions);
  return family(adapter, [...new Set([endingOf(file), ...extensions])]);
}

/** The families whose sources depend on this file, though it is none of them. */
export function familiesReading(file: string): Family[] {
  return LISTED.filter(({ data }) => data?.test(file));
}

/** The other families whose files the same direct server reads, as TypeScript's does Vue's. */
export function servedWith({ name, languageIds }: Family): Family[] {
  const serverOf = (ids: readonly string[]): string | undefined => directServerOf(ids[0]!)?.name;
  const own = serverOf(languageIds);
  return own ? LISTED.filter((it) => it.name !== name && serverOf(it.languageIds) === own) : [];
}

export function adapterOf(languageId: string): Adapter {
  return ADAPTERS.find((it) => it.languageIds.includes(languageId)) ?? genericAdapter(languageId);
}

/** The server that can be asked outright about this language, if there is one. */
export function directServerOf(languageId: string): DirectServer | undefined {
  const { direct } = adapterOf(languageId);
  return direct?.serves(languageId) ? direct : undefined;
}

/** The same for a file that need not be loaded. */
export function directServerFor(file: string): DirectServer | undefined {
  const listed = LISTED.find((it) => it.isSource(file));
  return listed && directServerOf(listed.languageIds[0]!);
}

export function byFamily(files: readonly string[]): Map<Family, string[]> {
  const byEnding = new Map<string, Family>();
  const groups = new Map<Family, string[]>();
  for (const file of files) {
    const ending = endingOf(file);
    const family =
      byEnding.get(ending) ?? [...groups.keys()].find((it) => it.isSource(file)) ?? familyOf(file);
    byEnding.set(ending, family);
    if (!groups.has(family)) groups.set(family, []);
    groups.get(family)!.push(file);
  }
  return groups;
}

/** The language that a file's name suggests. */
export function languageOf(file: string): string | undefined {
  const ending = endingOf(file);
  return contributedLanguages().find(({ extensions }) => extensions?.includes(ending))?.id;
}

export function endingOf(file: string): string {
  return path.extname(file).toLowerCase();
}

function family(adapter: Adapter, extensions: readonly string[]): Family {
  return {
    neighbours: [],
    relayMs: DELAY_MS.relay.usual,
    ...adapter,
    extensions,
    isSource: (file) => extensions.includes(endingOf(file)),
    isConfiguration: (file) => adapter.configuration?.test(file) ?? false,
  };
}
