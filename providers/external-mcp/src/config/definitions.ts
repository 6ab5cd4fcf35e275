import { messageOf, sha256 } from '@vscode-mcp/base';
import type { JsonObject } from '../json';
import { isDisabled, parseEntry, type Target } from './entry';
import { readEnvFile } from './env-file';
import { inputsOf, type Input } from './inputs';
import { isOwnTarget, OWN_SERVER_NOTE, type OwnAddresses } from './own-server';
import { Variables, type Scope } from './variables';

export interface Folder {
  readonly name: string;
  readonly path: string;
}

export interface ConfigSource {
  /** How a person would name it. */
  readonly label: string;
  /** Missing for the user's own setting, which alone needs no consent. */
  readonly file?: string;
  readonly folder?: Folder;
  readonly servers: JsonObject;
  readonly inputs?: readonly unknown[];
  /** The editor starts these servers too, for its own chat. */
  readonly isRunByEditor?: boolean;
}

export interface Runnable {
  readonly kind: 'run';
  /** With variables unexpanded: what is shown and consented to. */
  readonly written: Target;
  readonly envFile?: string;
  /** What that file held when it was read, which is what is consented to and used. */
  readonly fileEnv?: Readonly<Record<string, string>>;
  readonly inputs: readonly Input[];
  /** @throws If the inputs' values make it unusable. */
  resolve(values: ReadonlyMap<string, string>): Target;
  readonly ignoredFields: readonly string[];
  readonly redact: (text: string) => string;
}

export type StartPlan = Runnable | { readonly kind: 'off' | 'failed'; readonly reason: string };

export interface Definition {
  /** Unique in the window, where two folders may each have a server of one name. */
  readonly id: string;
  readonly name: string;
  readonly source: ConfigSource;
  readonly plan: StartPlan;
  /** The editor's chat has a server of this name by itself. */
  readonly isRunByEditor: boolean;
  /** Differs whenever something else would run. It holds no variable's value. */
  readonly fingerprint: string;
}

export type DefinitionContext = Omit<Scope, 'folder'> &
  OwnAddresses & {
    /** Called before the file is read. */
    onEnvFile?(file: string): void;
  };

/**
 * One definition per server, in the order of their claim to a tool name.
 * @param files Folder by folder, and the weaker first within each.
 */
export function defineServers(
  setting: ConfigSource,
  files: readonly ConfigSource[],
  surroundings: DefinitionContext,
): Definition[] {
  const winners = new Map<string, { name: string; source: ConfigSource }>();
  for (const source of [setting, ...files]) {
    for (const name of Object.keys(source.servers).sort()) {
      if (source.file && Object.hasOwn(setting.servers, name)) continue;
      winners.set(JSON.stringify([source.file && source.folder?.path, name]), { name, source });
    }
  }
  return [...winners].map(([id, { name, source }]) => {
    const plan = planFor(source.servers[name], source, surroundings);
    const values = plan.kind === 'run' ? plan.written : plan.reason;
    const held = plan.kind === 'run' && plan.fileEnv ? [digest(plan.fileEnv)] : [];
    const fingerprint = JSON.stringify([id, source.folder?.path, values, ...held]);
    const isRunByEditor = files.some(
      (file) =>
        file.isRunByEditor &&
        file.folder?.path === source.folder?.path &&
        Object.hasOwn(file.servers, name),
    );
    return { id, name, source, plan, isRunByEditor, fingerprint };
  });
}

function digest(value: object): string {
  return sha256(JSON.stringify(value));
}

function planFor(raw: unknown, source: ConfigSource, surroundings: DefinitionContext): StartPlan {
  if (isDisabled(raw)) return { kind: 'off', reason: 'Its entry is disabled.' };
  const skipped: StartPlan = { kind: 'off', reason: OWN_SERVER_NOTE };
  try {
    const { target: written, ignoredFields } = parseEntry(raw);
    // Asked before expansion too: an entry meant for an agent may use variables that we lack.
    if (isOwnTarget(written, surroundings)) return skipped;
    const variables = new Variables({ ...surroundings, folder: source.folder?.path });
    const inputs = inputsOf(written, source.inputs);
    const envFile =
      written.kind === 'stdio' && written.envFile && variables.pathOf(written.envFile);
    if (envFile) surroundings.onEnvFile?.(envFile);
    const fileEnv = envFile ? readEnvFile(envFile) : undefined;
    const resolve: Runnable['resolve'] = (values) => {
      variables.inputs = values;
      return variables.resolve(written, fileEnv);
    };
    if (inputs.length === 0 && isOwnTarget(resolve(new Map()), surroundings)) return skipped;
    const redact = (text: string): string => variables.redact(text);
    return {
      kind: 'run',
      written,
      envFile: envFile || undefined,
      fileEnv,
      inputs,
      resolve,
      ignoredFields,
      redact,
    };
  } catch (error) {
    return { kind: 'failed', reason: messageOf(error) };
  }
}
