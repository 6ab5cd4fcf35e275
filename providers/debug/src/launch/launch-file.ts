import { lineAndColumn } from '@vscode-mcp/kit';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { someOf } from '../report/text';

export type Configuration = Record<string, unknown>;

export interface Compound {
  readonly name: string;
  readonly configurations?: (string | { name: string; folder: string })[];
  readonly preLaunchTask?: unknown;
  readonly stopAll?: boolean;
}

/** A launch.json, or the `launch` section of a workspace file or of the user's settings. */
export interface LaunchSource {
  /** The workspace folder's name, where the source is a folder's. */
  readonly folderName?: string;
  readonly label: string;
  readonly configurations: readonly Configuration[];
  readonly compounds: readonly Compound[];
  readonly inputs: readonly Configuration[];
  /** Why the file cannot be used. */
  readonly problem?: string;
}

export interface FoundConfiguration {
  readonly source: LaunchSource;
  readonly configuration: Configuration;
}

const PLATFORM_KEYS: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'windows',
  darwin: 'osx',
  linux: 'linux',
};

export function parseSettingsFile(text: string): { content?: unknown; problem?: string } {
  const errors: ParseError[] = [];
  const json = text.replace(/^\uFEFF/, '');
  let content: unknown;
  try {
    content = parse(json, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    return { problem: 'is nested too deeply' };
  }
  const [first] = errors;
  if (!first) return { content };
  const { line } = lineAndColumn(json, first.offset);
  return { problem: `has a syntax error on line ${line} (${printParseErrorCode(first.error)})` };
}

export function sectionsOf(
  content: unknown,
): Pick<LaunchSource, 'configurations' | 'compounds' | 'inputs'> {
  const section = (key: string, nameKey: string): Configuration[] => {
    const items = (content as Configuration | undefined)?.[key];
    return Array.isArray(items) ? items.filter((item) => typeof item?.[nameKey] === 'string') : [];
  };
  return {
    configurations: section('configurations', 'name'),
    compounds: section('compounds', 'name') as unknown as Compound[],
    inputs: section('inputs', 'id'),
  };
}

/** Applies a configuration's section for this operating system. */
export function forPlatform(given: Configuration, platform = process.platform): Configuration {
  const { windows, osx, linux, ...common } = given;
  return { ...common, ...(given[PLATFORM_KEYS[platform] ?? ''] as object) };
}

/**
 * What a name stands for. Where several sources have it, it is given as `name (folder)`.
 * @throws With the names that there are.
 */
export function findLaunch(
  name: string,
  sources: readonly LaunchSource[],
): { members: FoundConfiguration[]; compound?: Compound; source: LaunchSource } {
  const all = sources.flatMap((source) =>
    [...source.configurations, ...source.compounds].map((item) => ({
      source,
      item,
      plain: item.name as string,
      qualified: `${item.name} (${source.label})`,
    })),
  );
  const matches = all.filter(({ plain, qualified }) => name === plain || name === qualified);
  const [match] = matches;
  if (!match || matches.some(({ source }) => source !== match.source)) {
    const isShared = (entry: (typeof all)[number]): boolean =>
      all.some(({ plain, source }) => plain === entry.plain && source !== entry.source);
    const names = (match ? matches : all).map((each) =>
      JSON.stringify(isShared(each) ? each.qualified : each.plain),
    );
    throw new Error(
      [
        `${match ? 'Several launch configurations are' : 'No launch configuration is'} named ${JSON.stringify(name)}.`,
        ...sources.flatMap(({ problem }) => problem ?? []),
        names.length > 0
          ? `Choose from: ${someOf(names, 100).join(', ')}.`
          : 'There are none to choose from: give file or config instead.',
      ].join(' '),
    );
  }

  const { source, item } = match;
  if (source.configurations.includes(item as Configuration)) {
    return { source, members: [{ source, configuration: item as Configuration }] };
  }
  const compound = item as Compound;
  if (!Array.isArray(compound.configurations) || compound.configurations.length === 0) {
    throw new Error(`The compound ${JSON.stringify(name)} lists no configurations.`);
  }
  const members = compound.configurations.map((member) => memberOf(member, source, sources));
  return { source, compound, members };
}

function memberOf(
  member: string | { name: string; folder: string },
  home: LaunchSource,
  sources: readonly LaunchSource[],
): FoundConfiguration {
  const { name, folder } =
    typeof member === 'string' ? { name: member, folder: '' } : (member ?? {});
  const candidates = sources.flatMap((source) => {
    const configuration = source.configurations.find((each) => each.name === name);
    return configuration && (!folder || source.folderName === folder)
      ? { source, configuration }
      : [];
  });
  const found = candidates.length === 1 ? candidates[0] : candidates.find((c) => c.source === home);
  if (found) return found;
  const problem = candidates.length === 0 ? 'does not exist' : 'is in several folders';
  throw new Error(`The compound's member ${JSON.stringify(member)} ${problem}. Mend launch.json.`);
}
