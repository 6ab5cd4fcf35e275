import { someOf } from '@vscode-mcp/base';
import { namedItems, type Configuration } from '../../common/configuration';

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

export function sectionsOf(
  content: unknown,
): Pick<LaunchSource, 'configurations' | 'compounds' | 'inputs'> {
  const { configurations, compounds, inputs } = (content ?? {}) as Configuration;
  return {
    configurations: namedItems(configurations, 'name'),
    compounds: namedItems(compounds, 'name') as unknown as Compound[],
    inputs: namedItems(inputs, 'id'),
  };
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
