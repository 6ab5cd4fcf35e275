import { errorCode } from '@vscode-mcp/base';
import { readFile, rm } from 'node:fs/promises';
import type { StateFolder } from '../../state/state-folder';
import type { ConfigLocation, OwnFileStyle } from './clients';
import { hasHomeForm, prefersHomeForm } from './home-form';
import type { Hooks } from './part';
import { replaceFile } from './replace-file';

/** Hooks in a file that is wholly ours. */
export class OwnFile implements Hooks {
  readonly file: string;
  private readonly wanted: string;
  /** Each text that works here. */
  private readonly forms: string[];

  constructor(
    private readonly style: OwnFileStyle,
    state: StateFolder,
    place: ConfigLocation,
  ) {
    this.file = style.file(place);
    const text = (inHome: boolean): string => style.text(state, place.platform, inHome);
    this.wanted = text(prefersHomeForm(this.file, state, place));
    this.forms = [text(false), text(hasHomeForm(state, place))];
  }

  async missing(): Promise<[]> {
    return [];
  }

  async status(): ReturnType<Hooks['status']> {
    const text = await this.read();
    if (!this.style.isOurs(text)) return 'absent';
    if (this.forms.includes(text)) return 'current';
    return this.style.hearsEditsOnly?.(text) ? 'edits only' : 'outdated';
  }

  async write(): Promise<boolean> {
    const text = await this.read();
    if (this.forms.includes(text)) return false;
    if (text && !this.style.isOurs(text)) {
      throw new Error(
        `${this.file} is not ours, and was left as it is. Rename it, or connect with --no-hooks.`,
      );
    }
    await replaceFile(this.file, this.wanted);
    return true;
  }

  async remove(): Promise<boolean> {
    if ((await this.status()) === 'absent') return false;
    await rm(this.file);
    return true;
  }

  private read(): Promise<string> {
    return readFile(this.file, 'utf8').catch((error: unknown) => {
      if (errorCode(error) === 'ENOENT') return '';
      throw error;
    });
  }
}
