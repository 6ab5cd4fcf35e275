import { realPath } from '@vscode-mcp/kit';
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import picomatch from 'picomatch';
import { inject, injectable } from 'tsyringe';
import { SETTINGS, WORKSPACE, type Settings, type Watched, type Workspace } from '../ports';
import type { Word } from '../rules/words';
import { displayPath } from './workspace-paths';

const MAX_MATCHES = 1000;

/** The files whose text no tool may return unasked, in any approval mode. */
@injectable()
export class PrivateFiles {
  private compiled?: { settings: Settings; matches: (file: string) => boolean };

  constructor(
    @inject(SETTINGS) private readonly settings: Watched<Settings>,
    @inject(WORKSPACE) private readonly workspace: Watched<Workspace>,
  ) {}

  /** Also through a link, whatever its name. */
  readonly has = (file: string): boolean => {
    const { folders } = this.workspace.value;
    const named = folders.length > 1 ? [displayPath(file, folders)] : [];
    return [file, realPath(file), ...named].some(this.matches());
  };

  /** Whether a command's argument, such as `.e*`, `HEAD:.env` or `--file=.env`, leads to one. */
  isNamedBy({ value, kind }: Word, cwd: string): boolean {
    const located = (name: string): string => path.resolve(cwd, name.replace(/^~(?=\/)/, homedir));
    if (kind === 'pattern') return expand(located(value))?.some(this.has) ?? true;
    return [value, ...value.split(/[=:@]/).slice(1)].some(
      (name) => name && this.has(located(name)),
    );
  }

  /** By its text alone, and without the disk. */
  isMentionedIn(command: string): boolean {
    return command.match(/[^\s'"=:@<>|;&()`]{1,300}/g)?.some(this.matches()) ?? false;
  }

  private matches(): (file: string) => boolean {
    const settings = this.settings.value;
    if (this.compiled?.settings !== settings) {
      this.compiled = { settings, matches: matcher(settings.privateFiles) };
    }
    return this.compiled.matches;
  }
}

/** The files that a shell would find for an absolute pattern. Nothing, if they are too many to check. */
function expand(pattern: string): string[] | undefined {
  const { root } = path.parse(pattern);
  let found = [root];
  for (const part of pattern.slice(root.length).split(path.sep)) {
    const matches = /[*?[]/.test(part) ? picomatch(part, { posix: true }) : undefined;
    found = found.flatMap((folder) =>
      (matches ? namesIn(folder).filter((name) => matches(name)) : [part]).map((name) =>
        path.join(folder, name),
      ),
    );
    if (found.length > MAX_MATCHES) return undefined;
  }
  return found;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Errs on the side of privacy: a glob matches at any depth, in any case, with either slash. */
function matcher(globs: readonly string[]): (file: string) => boolean {
  const slashed = (text: string): string => text.replaceAll('\\', '/');
  const patterns = globs
    .map((glob) =>
      slashed(glob)
        .replace(/^\.?\//, '')
        .replace(/\/$/, '/**'),
    )
    .filter(Boolean)
    .map((glob) => `**/${glob}`);
  const matches = picomatch(patterns, { dot: true, nocase: true, nonegate: true });
  return (file) => matches(slashed(file));
}
