import { editorVariable, expandVariables } from '@vscode-mcp/base';
import path from 'node:path';
import { mapValues } from '../json';
import type { Target } from './entry';
import { inputIdOf } from './inputs';

export interface Scope {
  readonly env: Readonly<Record<string, string>>;
  readonly home: string;
  /** Missing in a window with no folder. */
  readonly folder?: string;
  readonly platform: NodeJS.Platform;
}

const NAME_AND_DEFAULT = /^(env:)?([A-Za-z_]\w*)(?::-(.*))?$/s;
const EDITOR_ONLY = /^(?:command|config|workspaceFolder):(?!-)/;

/** Shorter values, such as `1` or `dev`, occur in any text by chance. */
const SHORTEST_SECRET = 8;

/** Expands variables, and remembers their values so that they can be kept out of messages. */
export class Variables {
  private readonly used = new Map<string, string>();

  /** The values of `${input:id}`. */
  inputs: ReadonlyMap<string, string> = new Map();

  constructor(private readonly scope: Scope) {}

  /**
   * @param fileEnv What its `envFile` holds.
   * @throws If a variable has no value, or the result is not usable.
   */
  resolve(target: Target, fileEnv: Readonly<Record<string, string>> = {}): Target {
    if (target.kind === 'http') {
      const url = this.expand(target.url).trim();
      if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
        throw new Error(`Its "url" must be a full http:// or https:// address: ${target.url}`);
      }
      const expand = (text: string): string => this.expand(text);
      const oauth = target.oauth && mapValues(target.oauth as Record<string, string>, expand);
      return {
        ...target,
        url,
        headers: mapValues(target.headers, expand),
        ...(oauth && { oauth }),
      };
    }
    const expandPath = (text: string): string => this.expand(text, true);
    const { folder } = this.scope;
    const cwd = this.pathOf(target.cwd);
    for (const [name, value] of Object.entries(fileEnv)) this.remember(name, value);
    return {
      kind: 'stdio',
      command: expandPath(target.command),
      args: target.args.map(expandPath),
      env: {
        PWD: cwd,
        ...(folder && { CLAUDE_PROJECT_DIR: folder }),
        ...fileEnv,
        ...mapValues(target.env, expandPath),
      },
      cwd,
    };
  }

  pathOf(text: string): string {
    return path.resolve(this.scope.folder ?? this.scope.home, this.expand(text, true));
  }

  expand(text: string, withTilde = false): string {
    const expanded = expandVariables(text, (variable) => this.lookUp(variable, withTilde));
    return withTilde && /^~([\\/]|$)/.test(text) ? this.scope.home + expanded.slice(1) : expanded;
  }

  /** Puts `${NAME}` back wherever text holds the value of a variable that was expanded. */
  redact(text: string): string {
    return [...this.used]
      .sort(([, a], [, b]) => b.length - a.length)
      .reduce((result, [name, value]) => result.replaceAll(value, () => `\${${name}}`), text);
  }

  private lookUp(variable: string, withTilde: boolean): string | undefined {
    if (EDITOR_ONLY.test(variable))
      throw new Error(`\${${variable}} is not supported. Use an environment variable: \${NAME}.`);
    const id = inputIdOf(variable);
    if (id !== undefined) return this.input(id);
    const [, prefix, name, fallback] = NAME_AND_DEFAULT.exec(variable) ?? [];
    if (name === undefined) return undefined;
    const value =
      (prefix ? undefined : editorVariable(name, this.scope)) ?? this.fromEnvironment(name);
    if (!value && fallback !== undefined) return this.expand(fallback, withTilde);
    if (value !== undefined) return value;
    throw new Error(
      !prefix && /^workspace(Root|Folder|FolderBasename)$/.test(name)
        ? `\${${name}} has no value, because no folder is open.`
        : `The variable ${name} is not set in the editor's environment. Set it and restart the editor, or give a default: \${${name}:-value}.`,
    );
  }

  private fromEnvironment(name: string): string | undefined {
    const { env, platform, folder } = this.scope;
    // As they are for an agent that was started in the folder.
    if (folder && (name === 'PWD' || name === 'CLAUDE_PROJECT_DIR')) return folder;
    const fold = (key: string): string => (platform === 'win32' ? key.toUpperCase() : key);
    const value = Object.entries(env).find(([key]) => fold(key) === fold(name))?.[1];
    this.remember(name, value);
    return value;
  }

  private input(id: string): string {
    const value = this.inputs.get(id);
    if (value === undefined) throw new Error(`\${input:${id}} cannot be used in "envFile".`);
    this.remember(`input:${id}`, value);
    return value;
  }

  private remember(name: string, value: string | undefined): void {
    if (value && value.length >= SHORTEST_SECRET) this.used.set(name, value);
  }
}
