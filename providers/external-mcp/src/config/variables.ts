import path from 'node:path';
import { mapValues } from '../json';
import type { Target } from './entry';

export interface Scope {
  readonly env: Readonly<Record<string, string>>;
  readonly home: string;
  /** Missing in a window with no folder. */
  readonly folder?: string;
  readonly platform: NodeJS.Platform;
}

/** A default may hold one more level of braces, as in `${A:-${B}}`. */
const REFERENCE =
  /\$\{(?:input:(?!-)([^{}]+)|(env:)?([A-Za-z_]\w*)(?::-((?:[^{}]|\{[^{}]*\})*))?)\}/g;
const EDITOR_ONLY = /\$\{(?:command|config|workspaceFolder):(?!-)[^{}]*\}/;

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

  /** One pass: what a value holds is never expanded again. */
  expand(text: string, withTilde = false): string {
    const unsupported = EDITOR_ONLY.exec(text)?.[0];
    if (unsupported) {
      throw new Error(`${unsupported} is not supported. Use an environment variable: \${NAME}.`);
    }
    const expanded = text.replace(
      REFERENCE,
      (_, id: string | undefined, prefix, name: string, fallback?: string) => {
        if (id !== undefined) return this.input(id);
        const value = (prefix ? undefined : this.builtIn(name)) ?? this.fromEnvironment(name);
        if (!value && fallback !== undefined) return this.expand(fallback, withTilde);
        if (value !== undefined) return value;
        throw new Error(
          name.startsWith('workspaceFolder')
            ? `\${${name}} has no value, because no folder is open.`
            : `The variable ${name} is not set in the editor's environment. Set it and restart the editor, or give a default: \${${name}:-value}.`,
        );
      },
    );
    return withTilde && /^~([\\/]|$)/.test(text) ? this.scope.home + expanded.slice(1) : expanded;
  }

  /** Puts `${NAME}` back wherever text holds the value of a variable that was expanded. */
  redact(text: string): string {
    return [...this.used]
      .sort(([, a], [, b]) => b.length - a.length)
      .reduce((result, [name, value]) => result.replaceAll(value, () => `\${${name}}`), text);
  }

  private builtIn(name: string): string | undefined {
    const { folder, home } = this.scope;
    if (name === 'workspaceFolder') return folder;
    if (name === 'pathSeparator') return this.scope.platform === 'win32' ? '\\' : '/';
    if (name === 'workspaceFolderBasename') return folder && path.basename(folder);
    return name === 'userHome' ? home : undefined;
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
