import { isInside, realPath } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { PORTS, type Ports, type Settings } from '../ports';
import { privateMatcher } from './private-globs';
import { displayPath } from './workspace-paths';

/** The files whose text no tool may return unasked, in any approval mode. */
@scoped(Lifecycle.ContainerScoped)
export class PrivateFiles {
  private compiled?: { settings: Settings; matches: (file: string) => boolean };
  private realState?: string;

  constructor(@inject(PORTS) private readonly ports: Ports) {}

  /** Also through a link, whatever its name. */
  readonly has = (file: string): boolean => {
    const { folders } = this.ports.workspace.value;
    const named = folders.length > 1 ? [displayPath(file, folders)] : [];
    return [file, realPath(file)].some(this.hasName) || named.some(this.matches());
  };

  /** By an absolute path alone. Our own tokens are private whatever the setting says. */
  readonly hasName = (file: string): boolean => {
    this.realState ??= realPath(this.ports.state.root);
    const isOurs = isInside(file, this.ports.state.root) || isInside(file, this.realState);
    return isOurs || this.matches()(file);
  };

  /** By its text alone, and without the disk. */
  isMentionedIn(command: string): boolean {
    const words = command.match(/[^\s'"=:@<>|;&()`]{1,300}/g) ?? [];
    return command.includes(this.ports.state.root) || words.some(this.matches());
  }

  private matches(): (file: string) => boolean {
    const settings = this.ports.settings.value;
    if (this.compiled?.settings !== settings) {
      this.compiled = { settings, matches: privateMatcher(settings.privateFiles) };
    }
    return this.compiled.matches;
  }
}
