import { realPath } from '@vscode-mcp/kit';
import picomatch from 'picomatch';
import { inject, injectable } from 'tsyringe';
import { SETTINGS, WORKSPACE, type Settings, type Watched, type Workspace } from '../ports';
import { displayPath } from './workspace-paths';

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
    const settings = this.settings.value;
    if (this.compiled?.settings !== settings) {
      this.compiled = { settings, matches: matcher(settings.privateFiles) };
    }
    const { folders } = this.workspace.value;
    const named = folders.length > 1 ? [displayPath(file, folders)] : [];
    return [file, realPath(file), ...named].some(this.compiled.matches);
  };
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
