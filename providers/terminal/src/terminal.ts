import { deferred, inert, messageOf, TIMED_OUT, within, type Deferred } from '@vscode-mcp/kit';
import type { Engine, EngineListener } from './engines/engine';
import { findReader, foregroundJob } from './process/foreground';
import { Run, type Ending } from './run';
import type { Settings } from './settings';
import { MarkerScanner, type Marker } from './shells/markers';
import type { Scripts } from './shells/scripts';
import { Transcript } from './transcript';

/** For how long after a key a command may be about to end because of it. */
const RECENT_INPUT_MS = 1000;
const REPLACES_HOOKS = /PS1|PROMPT_COMMAND|precmd|\bexec\b|(\.|source) .*(rc|profile)\b/;

/**
 * One shell, and the commands that run in it. Only our own markers move it from state to state,
 * so both engines behave alike, and neither a program's output nor a lost event can mislead it.
 */
export class Terminal<E extends Engine = Engine> {
  readonly engine: E;
  readonly transcript: Transcript;
  /** The command that makes the terminal busy. */
  active?: Run;
  isClosed = false;
  /** Where the last run left the shell. */
  cwd?: string;
  /**
   * - `starting`: the shell has not yet had a prompt.
   * - `due`: a run has ended, and the prompt after it is still to come.
   */
  private prompt: 'starting' | 'due' | 'drawing' | 'shown' | 'none' = 'starting';
  private hasJobs = false;
  private lastOwn?: Run;
  private last?: Run;
  private runCount = 0;
  private lastInputAt = -Infinity;
  private nextPrompt?: Deferred<void>;
  private readonly firstPrompt = deferred();
  private readonly closure = deferred<number | undefined>();

  constructor(
    readonly name: string,
    private readonly scripts: Scripts,
    private readonly settings: () => Settings,
    startEngine: (listener: EngineListener) => E,
  ) {
    const scanner = new MarkerScanner(scripts.key);
    this.transcript = new Transcript(
      () => settings().outputBufferLines,
      (answer) => this.answer(answer),
    );
    this.engine = startEngine({
      data: (text) => {
        for (const part of scanner.scan(text)) {
          if (this.isClosed) return;
          if (typeof part === 'string') this.transcript.write(part);
          else this.onMarker(part);
        }
      },
      entered: (line) => this.noteEntered(line),
      interrupted: () => this.onInterrupted(),
      resized: (size) => this.transcript.renderer.resize(size),
      closed: (code) => this.onExit(code),
    });
  }

  get isStarting(): boolean {
    return this.prompt === 'starting';
  }

  get ready(): Promise<void> {
    return this.firstPrompt.promise;
  }

  /** Gives the shell's exit code, if it ended by itself. */
  get closed(): Promise<number | undefined> {
    return this.closure.promise;
  }

  /** The run to wait for. A line typed in since never hides a result that the agent is owed. */
  get awaited(): Run | undefined {
    return this.lastOwn && !this.lastOwn.isReported ? this.lastOwn : this.last;
  }

  /** The active run, which may be a job that started without our hearing of it. */
  checkBusy(): Run | undefined {
    const job = !this.active && this.prompt === 'shown' && foregroundJob(this.engine.pid);
    if (job) this.noteEntered(job);
    return this.active;
  }

  /** @throws If the terminal is busy. */
  start(command: string, maxBytes: number): Run {
    if (this.isClosed) throw new Error(`Terminal "${this.name}" has closed. Use another.`);
    const busy = this.checkBusy();
    if (busy) {
      throw new Error(
        `Terminal "${this.name}" is busy running: ${inert(busy.command)}\n` +
          'Use terminal_wait, stop it by sending \\x03 with terminal_send_text, or use another terminal.',
      );
    }
    const run = new Run(command, ++this.runCount, maxBytes);
    this.active = this.last = this.lastOwn = run;
    if (!this.isStarting) void this.send(run);
    return run;
  }

  /** Gives a command that was typed in, or has just been sent a key, a moment to end. */
  async settle(): Promise<void> {
    const run = this.checkBusy();
    if (!run || !(run.isTyped || performance.now() - this.lastInputAt < RECENT_INPUT_MS)) return;
    await within(run.ended, this.settings().shellReadDrainMs);
    // With our hooks replaced, the shell is back at a prompt that nothing announces.
    const mayBeOver = run.isTyped ? REPLACES_HOOKS.test(run.command) : run.isInterrupted;
    if (run.ending || !mayBeOver || run.phase !== 'running') return;
    if ((await findReader(this.engine.pid)) === 'shell') this.end(run, { kind: 'finished' });
  }

  type(keys: string): void {
    this.lastInputAt = performance.now();
    if (keys.includes('\x03') && this.active?.phase === 'running') this.active.isInterrupted = true;
    if (keys.includes('\r')) this.noteEntered(keys.trim().replaceAll('\r', '\n'));
    this.engine.write(keys);
  }

  interrupt(run: Run): void {
    run.isInterrupted = true;
    this.lastInputAt = performance.now();
    if (run.phase === 'queued') this.end(run, { kind: 'not-run', reason: 'it was cancelled' });
    else if (run.phase === 'running' && !run.ending) this.type('\x03');
  }

  close(exitCode?: number): void {
    if (this.isClosed) return;
    this.isClosed = true;
    const run = this.active;
    if (run && this.hasStarted(run)) this.end(run, { kind: 'closed', code: exitCode });
    else if (run) this.end(run, { kind: 'not-run', reason: 'the terminal closed' });
    this.transcript.turnTo('muted');
    this.transcript.renderer.dispose();
    this.engine.dispose();
    this.scripts.dispose();
    this.closure.resolve(exitCode);
  }

  private hasStarted({ phase, number }: Run): boolean {
    return phase === 'running' || this.scripts.hasStarted(number!);
  }

  private answer(text: string): void {
    const isTooLate = this.active?.phase === 'sent' && !this.scripts.promptAwaitsAnswers;
    if (!this.engine.integrated && !isTooLate) this.engine.write(text);
  }

  private async send(run: Run): Promise<void> {
    const { shellStartBindMs, shellReadDrainMs } = this.settings();
    // Keys typed ahead of the prompt echo twice. The editor reports it too late to be worth a wait.
    if (!this.engine.integrated && this.prompt !== 'shown') {
      this.nextPrompt = deferred();
      await within(this.nextPrompt.promise, shellReadDrainMs);
      if (run.ending) return;
    }
    // Any other way out of the shell passes through our own hook, which reports the code.
    if (this.engine.launched && /\bexec\b/.test(run.command)) {
      await this.engine.launched;
      if (run.ending) return;
    }
    try {
      const keys = this.scripts.offer(run.number!, run.command);
      run.phase = 'sent';
      this.transcript.turnTo('muted');
      this.engine.write(keys);
    } catch (error) {
      return this.end(run, { kind: 'not-run', reason: messageOf(error) });
    }
    if ((await within(run.started, shellStartBindMs)) !== TIMED_OUT) return;
    // Withdrawn first, so that a command reported as not run can never run later.
    this.scripts.withdraw();
    await this.engine.catchUp?.('now');
    if ((await within(run.started, shellReadDrainMs)) !== TIMED_OUT) return;
    if (this.hasStarted(run)) return;
    const screen = this.transcript.renderer.live().trimEnd();
    const reason = `the shell did not take it within ${shellStartBindMs} ms. Send \\x03 with terminal_send_text, or use another terminal. It shows:\n${screen}`;
    this.end(run, { kind: 'not-run', reason });
  }

  private onMarker({ kind, value }: Marker): void {
    const run = this.active?.phase === 'running' ? this.active : undefined;
    const code = /^-?\d+$/.test(value) ? Number(value) : undefined;
    switch (kind) {
      case 'begin':
        return this.onBegin(value.split(';').map(Number));
      case 'end':
        if (run) this.end(run, { kind: 'finished', code });
        this.prompt = 'due';
        return;
      case 'prompt':
        // The prompt that is due can arrive after a line was typed ahead of it.
        if (run && this.prompt !== 'due') this.end(run, { kind: 'finished', code });
        return this.onPrompt();
      case 'ready':
        if (this.prompt !== 'drawing') return;
        this.prompt = 'shown';
        this.nextPrompt?.resolve();
        if (this.active?.phase !== 'sent') this.transcript.turnTo(run ?? 'background');
        return;
      case 'jobs':
        this.hasJobs = true;
        return;
      case 'cwd':
        this.cwd = value;
        return;
      case 'exit':
        return this.close(code);
    }
  }

  private onBegin([number, columns, rows]: number[]): void {
    const run = this.active;
    this.prompt = 'none';
    this.hasJobs = false;
    if (!run || run.number !== number) return this.noteEntered('(a command that started late)');
    if (this.engine.integrated && columns && rows) {
      this.transcript.renderer.resize({ columns, rows });
    }
    this.scripts.withdraw();
    this.transcript.turnTo(run);
    run.begin();
    if (run.isInterrupted) this.type('\x03');
  }

  private onPrompt(): void {
    const wasStarting = this.isStarting;
    this.prompt = 'drawing';
    this.turnToPrompt();
    this.firstPrompt.resolve();
    if (wasStarting && this.active) void this.send(this.active);
  }

  private noteEntered(line: string): void {
    if (this.active || this.isStarting || this.isClosed) return;
    const run = (this.active = this.last = new Run(line));
    this.transcript.turnTo(run);
    run.begin();
  }

  private onExit(code: number | undefined): void {
    // The editor also gives 0 for a shell that a signal killed.
    const wasAsked = /\b(exit|exec|logout)\b/.test(this.active?.command ?? '');
    this.close(this.engine.integrated && code === 0 && !wasAsked ? undefined : code);
  }

  private onInterrupted(): void {
    if (this.active?.phase !== 'running' || this.active.isTyped) return;
    this.active.hasGap = true;
    void this.engine.catchUp?.('now');
  }

  private end(run: Run, ending: Ending): void {
    if (run !== this.active) return;
    this.active = undefined;
    if (run.phase !== 'queued') this.turnToPrompt();
    run.end(ending);
  }

  private turnToPrompt(): void {
    this.transcript.turnTo(this.hasJobs && this.active?.phase !== 'sent' ? 'mixed' : 'muted');
  }
}
