import type { Disposable } from '@vscode-mcp/api';
import { attempt, removeAtExit, visible } from '@vscode-mcp/base';
import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { firstLines } from '../output/lines';
import { RUN_VARIABLE, type ScriptContext, type Startup } from './dialect';
import { escapeCommandLine } from '../internals/editor-sequences';
import type { Shell } from './find-shell';
import { environmentWith, type Variables } from './variables';

const PAGERS = ['PAGER', 'GIT_PAGER', 'GH_PAGER', 'MANPAGER', 'SYSTEMD_PAGER', 'AWS_PAGER'];
const HEADING_LINES = 20;
const HEADING_CHARS = 2000;

/**
 * The private files through which one shell is driven. A command is sourced from a file and never
 * typed, so no line editor can expand, complete or truncate it.
 */
export class Scripts implements Disposable {
  readonly key = randomBytes(8).toString('hex');
  readonly startup: Startup;
  private readonly context: ScriptContext;
  private readonly removal: Disposable;

  /** @param env The variables that were asked for, which win over our defaults. */
  constructor(
    readonly shell: Shell,
    integrated: boolean,
    env: Variables,
  ) {
    const folder = path.join(tmpdir(), `vscode-mcp-terminal-${randomBytes(6).toString('hex')}`);
    const runFile = path.join(folder, 'run');
    const pagers = Object.fromEntries(PAGERS.map((name) => [name, env[name] ?? 'cat']));
    this.context = {
      key: this.key,
      integrated,
      folder,
      runFile,
      startedFile: path.join(folder, 'started'),
      setupFile: path.join(folder, 'setup'),
      exports: { ...pagers, [RUN_VARIABLE]: runFile },
    };
    this.makeFolder();
    this.removal = removeAtExit(folder);
    this.startup = shell.dialect.startup(this.context, shell.args, environmentWith(env));
    for (const [name, text] of Object.entries(this.startup.files ?? {})) {
      writePrivate(path.join(folder, name), text);
    }
  }

  /** Writes the command file, and returns the keys that run it. */
  offer(number: number, command: string): string {
    const { dialect } = this.shell;
    this.makeFolder();
    const heading = headingOf(command);
    // The editor offers to run a label again, so a part of a command must not pass for the whole.
    const isWhole = heading === command.trim() && !heading.includes('\n');
    const label = escapeCommandLine(isWhole ? heading : `# ${heading.split('\n')[0]} …`);
    const text = dialect.run(this.context, {
      number,
      command,
      heading,
      label: label.replace(/^\\/, ' \\'),
    });
    writePrivate(this.context.runFile, text);
    return dialect.runKeys;
  }

  /** Removes the command file. A shell that has not opened it yet never runs the command. */
  withdraw(): void {
    rmSync(this.context.runFile, { force: true });
  }

  /** Whether the shell has started this run, however late its marker may be. */
  hasStarted(number: number): boolean {
    return (
      attempt(() => readFileSync(this.context.startedFile, 'utf8') === String(number)) ?? false
    );
  }

  dispose(): void {
    this.removal.dispose();
  }

  /** A command or a cleaner may have emptied the temporary folder since. */
  private makeFolder(): void {
    const { folder, setupFile } = this.context;
    const existing = lstatSync(folder, { throwIfNoEntry: false });
    if (existing?.isDirectory() && existing.uid === (process.getuid?.() ?? existing.uid)) return;
    mkdirSync(folder, { mode: 0o700 });
    writePrivate(setupFile, this.shell.dialect.setup(this.context));
  }
}

function writePrivate(file: string, text: string): void {
  writeFileSync(file, text, { mode: 0o600 });
}

function headingOf(command: string): string {
  const whole = command.trim();
  const start = firstLines(whole.slice(0, HEADING_CHARS), HEADING_LINES).trimEnd();
  const shown = start.split('\t').map(visible).join('    ');
  return start === whole ? shown : `${shown} … (${whole.length - start.length} more characters)`;
}
