import { attempt, Deadline, inert, messageOf, TIMED_OUT, within } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { EDITOR_LAG_MS, INPUT_POLL_MS } from './delays';
import type { Engine, EngineListener, Launch } from './engines/engine';
import { IntegrationEngine } from './engines/integration-engine';
import { loadPty, type Pty } from './engines/load-pty';
import { PtyEngine } from './engines/pty-engine';
import { InputWatch } from './input-watch';
import { panelState, type PanelState } from './internals/panel-state';
import { ptyFolders } from './internals/pty-folders';
import { commandLines } from './process/foreground';
import type { Settings } from './settings';
import { defaultShell, findShell, lookUp, type Profiles, type Shell } from './shells/find-shell';
import { Scripts } from './shells/scripts';
import { successorOf } from './shells/successor';
import { expandAll, type Variables } from './shells/variables';
import { Terminal } from './terminal';

declare const __non_webpack_require__: (id: string) => Pty;

export type EngineChoice = 'auto' | 'shell' | 'pty';

export interface TerminalRequest {
  readonly cwd: string;
  readonly shell?: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly engine?: EngineChoice;
}

interface LaunchPlan {
  readonly name: string;
  readonly cwd: string;
  readonly shell: Shell;
  readonly env: Variables;
  /** The agent asked for no shell or variable, so all such terminals will start alike. */
  readonly isDefault: boolean;
  readonly panel: PanelState;
}

/** No other engine is tried: the person has just said that they do not want the tab. */
class ClosedByPerson extends Error {}

const PLATFORM = { win32: 'windows', darwin: 'osx' }[process.platform as string] ?? 'linux';

/** Opens terminals, on the editor's shell integration where that works and on a pty otherwise. */
export class Launcher {
  /** What to open in place of a default shell whose start-up files leave it, by its path. */
  private readonly substitutes = new Map<string, Shell>();
  private readonly defaults = new WeakSet<Terminal>();

  constructor(
    private readonly extensionPath: string,
    private readonly settings: () => Settings,
    private readonly log: (message: string) => void,
  ) {}

  /** @throws If the request names no shell that we can drive. */
  shellFor({ shell, cwd }: TerminalRequest): Shell {
    const folder = folderOf(cwd);
    const profiles = editorSetting<Profiles>(`profiles.${PLATFORM}`) ?? {};
    if (shell !== undefined) return findShell(shell, profiles, folder);
    const preferred = [editorSetting<string>(`defaultProfile.${PLATFORM}`), vscode.env.shell];
    let found = defaultShell(preferred, profiles, folder);
    while (this.substitutes.has(found.path)) found = this.substitutes.get(found.path)!;
    return found;
  }

  async open(name: string, request: TerminalRequest, shell: Shell): Promise<Terminal> {
    const { cwd, engine = 'auto' } = request;
    const plan = {
      name,
      cwd,
      shell,
      env: { ...shell.env, ...request.env },
      isDefault: request.shell === undefined && !request.env,
      panel: await panelState(),
    };
    const isForced = engine === 'auto' && this.settings().terminalEngine === 'force-fallback';
    if (engine === 'pty' || isForced) return this.openPty(plan);
    // A pty can do without a tab until the person has left the filter box.
    // On Windows the editor reorders output, or else finds commands by heuristics that we have not tried.
    const prefersPty = plan.panel.isFiltering || PLATFORM === 'windows';
    if (engine === 'auto' && prefersPty && attempt(() => this.loadPty())) return this.openPty(plan);
    if (engine === 'shell' && plan.panel.isFiltering) {
      throw new Error(
        'The user is typing in a filter box, which a terminal of engine "shell" would interrupt. Use engine "auto" or "pty", or try again later.',
      );
    }
    try {
      return await this.openIntegrated(plan);
    } catch (error) {
      if (error instanceof ClosedByPerson) throw error;
      const problem = `No shell integration in "${name}": ${messageOf(error)}.`;
      if (engine === 'shell')
        throw new Error(`${problem} Use engine "auto" or "pty".`, { cause: error });
      this.log(`${problem} It runs on a pty.`);
      return this.openPty({ ...plan, panel: await panelState() });
    }
  }

  private async openIntegrated(plan: LaunchPlan): Promise<Terminal> {
    if (!plan.shell.integrates) {
      throw new Error(
        'the editor has it for bash, zsh, fish and PowerShell, with no unusual arguments',
      );
    }
    if (editorSetting('shellIntegration.enabled') === false) {
      throw new Error('the setting terminal.integrated.shellIntegration.enabled is off');
    }
    const { terminalCreateWarmupMs: warmupMs, shellStartBindMs: bindMs } = this.settings();
    const scripts = new Scripts(plan.shell, true, plan.env);
    const terminal = this.start(plan, scripts, (launch, listener) => {
      return new IntegrationEngine(launch, listener, () => this.settings().shellReadDrainMs);
    });
    // Nothing is typed before the rc files are done: it would answer any question that they ask.
    if (await reaches(terminal, terminal.engine.activated, warmupMs)) {
      const { typed } = scripts.startup;
      if (typed) terminal.engine.write(typed);
      await within(Promise.race([terminal.ready, terminal.closed]), Math.max(bindMs, warmupMs));
      if (!terminal.isStarting && !terminal.isClosed) return terminal;
    }
    terminal.close();
    if (terminal.engine.tab.exitStatus?.reason === vscode.TerminalExitReason.User) {
      throw new ClosedByPerson(
        `The user closed terminal "${plan.name}" as it started, so nothing was run. Call again if you still need one.`,
      );
    }
    throw new Error(`the shell ended, asked a question, or was not ready within ${warmupMs} ms`);
  }

  /** @throws If a start-up file has given the terminal to another program. It is then closed. */
  async assertOwnShell(terminal: Terminal): Promise<void> {
    if (!terminal.isStarting || terminal.isClosed) return;
    const { shell, cwd } = terminal;
    const [own = [], ...jobs] = await commandLines(terminal.engine.pid);
    const successor = successorOf(shell, terminal.scripts.startup.args, own, jobs);
    if (!successor || !terminal.isStarting) return;
    terminal.close();
    const profiles = editorSetting<Profiles>(`profiles.${PLATFORM}`) ?? {};
    const substitute = [successor, 'sh']
      .flatMap((name) => lookUp(name, profiles, folderOf(cwd)) ?? [])
      .find(({ path }) => !this.leadsTo(path, shell.path));
    const isKept = substitute && this.defaults.has(terminal);
    if (isKept) this.substitutes.set(shell.path, substitute);
    const advice = isKept
      ? `Call again: new terminals now use ${substitute.path}.`
      : `Use terminal_create with another shell, such as ${substitute?.path ?? 'bash'}.`;
    throw new Error(
      `Nothing was run: a start-up file of ${shell.path} starts ${inert(successor)} in its place, which cannot be driven that way. ${advice}`,
    );
  }

  loadPty(): Pty {
    return loadPty(ptyFolders(this.extensionPath, vscode.env.appRoot), __non_webpack_require__);
  }

  private leadsTo(from: string | undefined, to: string): boolean {
    return (
      from === to || (from !== undefined && this.leadsTo(this.substitutes.get(from)?.path, to))
    );
  }

  private async openPty(plan: LaunchPlan): Promise<Terminal> {
    const pty = this.loadPty();
    const env = { ...expandAll(editorSetting(`env.${PLATFORM}`), folderOf(plan.cwd)), ...plan.env };
    const scripts = new Scripts(plan.shell, false, env);
    const terminal = this.start({ ...plan, env }, scripts, (launch, listener) => {
      return new PtyEngine(launch, listener, pty);
    });
    // A shell that is slower than this is kept, and its first command waits for it.
    await reaches(terminal, terminal.ready, this.settings().terminalCreateWarmupMs);
    if (plan.isDefault) this.defaults.add(terminal);
    await this.assertOwnShell(terminal);
    if (!terminal.isClosed) return terminal;
    const code = (await terminal.closed) ?? 'unknown';
    throw new Error(
      `${plan.shell.path} ended as it started, with code ${code}. Try another shell.\n${terminal.transcript.read()}`,
    );
  }

  private start<E extends Engine>(
    { name, cwd, shell, env, panel }: LaunchPlan,
    scripts: Scripts,
    startEngine: (launch: Launch, listener: EngineListener) => E,
  ): Terminal<E> {
    const { args, env: startupEnv } = scripts.startup;
    const launch = { name, cwd, path: shell.path, args, env: { ...env, ...startupEnv }, panel };
    try {
      return new Terminal(name, cwd, scripts, this.settings, (listener) =>
        startEngine(launch, listener),
      );
    } catch (error) {
      scripts.dispose();
      throw error;
    }
  }
}

/** Whether a starting shell gets to `goal` in time, and before it ends or asks a question. */
async function reaches(terminal: Terminal, goal: Promise<void>, ms: number): Promise<boolean> {
  const deadline = new Deadline(ms);
  const outcome = Promise.race([goal, terminal.closed]);
  const watch = new InputWatch(terminal);
  for (let left = ms; left > 0; left = deadline.left) {
    if ((await within(outcome, Math.min(left, INPUT_POLL_MS))) !== TIMED_OUT)
      return !terminal.isClosed;
    if (!(await watch.isWaiting())) continue;
    // The shell may be waiting for a busy editor, and not for an answer to a question.
    const graceMs = terminal.engine.integrated ? Math.min(left, EDITOR_LAG_MS) : 0;
    return (await within(outcome, graceMs)) !== TIMED_OUT && !terminal.isClosed;
  }
  return false;
}

function folderOf(cwd: string): string | undefined {
  const { workspace, Uri } = vscode;
  return (workspace.getWorkspaceFolder(Uri.file(cwd)) ?? workspace.workspaceFolders?.[0])?.uri
    .fsPath;
}

function editorSetting<T>(key: string): T | undefined {
  return vscode.workspace.getConfiguration('terminal.integrated').get<T>(key);
}
