import { deferred, errorCode, findOnPath, inert, isMissing, programPath } from '@vscode-mcp/base';
import spawn from 'cross-spawn';
import { existsSync } from 'node:fs';
import path from 'node:path';

const RUN_LIMIT_MS = 120_000;

/** Each editor's command, and where it is on macOS until the person puts it on PATH. */
const EDITORS: Record<string, string | undefined> = {
  code: 'Visual Studio Code.app/Contents/Resources/app/bin/code',
  'code-insiders': 'Visual Studio Code - Insiders.app/Contents/Resources/app/bin/code',
  codium: 'VSCodium.app/Contents/Resources/app/bin/codium',
  cursor: 'Cursor.app/Contents/Resources/app/bin/cursor',
  'code-server': undefined,
};

export const NO_EDITOR = `No editor was found on PATH (${Object.keys(EDITORS).join(', ')}). Name its command with --editor.`;

export function findEditors(
  env: NodeJS.ProcessEnv = process.env,
  platform: NodeJS.Platform = process.platform,
  exists: (file: string) => boolean = existsSync,
): string[] {
  return Object.entries(EDITORS).flatMap(([name, bundled]) => {
    const onPath = findOnPath(platform === 'win32' ? `${name}.cmd` : name, env, platform, exists);
    const application = platform === 'darwin' && bundled && `/Applications/${bundled}`;
    return onPath ?? (application && exists(application) ? application : []);
  });
}

/** The editor that the person named, or else all that are found. */
export function editorCommands(named: string | undefined, flags: string[]): [string, ...string[]] {
  // The editor would take "install cursor" as a file to open, and the wrong one would get it all.
  if (flags[0]?.startsWith('-') === false)
    throw new Error(`"${flags[0]}" is not an editor's flag. To choose an editor, use --editor.`);
  const [command, ...others] = named ? [named] : findEditors();
  if (!command) throw new Error(NO_EDITOR);
  return [command, ...others];
}

/** An editor's command line, with the flags that choose its profile. */
export class EditorCommand {
  constructor(
    readonly command: string,
    private readonly flags: readonly string[] = [],
    private readonly profile?: string,
  ) {}

  get label(): string {
    return this.profile ? `${this.command} (profile "${inert(this.profile)}")` : this.command;
  }

  /** Our installed extensions: the name after `vscode-mcp.`, and the version. */
  async installed(): Promise<Map<string, string>> {
    const output = await this.run(['--list-extensions', '--show-versions']);
    return new Map(
      [...output.matchAll(/^vscode-mcp\.([\w-]+)@(\S+)/gm)].map((match) => [match[1]!, match[2]!]),
    );
  }

  /** @throws With the editor's own words, if it fails. */
  run(args: readonly string[]): Promise<string> {
    const { promise, resolve, reject } = deferred<string>();
    const file = programPath(this.command);
    const notFound = new Error(
      `${this.command} was not found. Give --editor the editor's command.`,
    );
    if (process.platform === 'win32' && isMissing(path.resolve(file), process.env))
      return Promise.reject(notFound);
    const profile = this.profile ? [`--profile=${this.profile}`] : [];
    const child = spawn(file, [...this.flags, ...profile, ...args], {
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    const limit = setTimeout(() => {
      child.kill('SIGKILL');
      reject(new Error(`${this.command} did not finish in ${RUN_LIMIT_MS / 1000} s.`));
    }, RUN_LIMIT_MS);
    let output = '';
    for (const stream of [child.stdout!, child.stderr!])
      stream.setEncoding('utf8').on('data', (text: string) => (output += text));
    child.on('error', (error) => reject(errorCode(error) === 'ENOENT' ? notFound : error));
    child.on('close', (code) =>
      code === 0 ? resolve(output) : reject(new Error(`${this.label} failed:\n${output.trim()}`)),
    );
    return promise.finally(() => clearTimeout(limit));
  }
}
