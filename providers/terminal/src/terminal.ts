import {
  deferred,
  Emitter,
  inert,
  messageOf,
  TIMED_OUT,
  within,
  type Deferred,
} from '@vscode-mcp/base';
import { setTimeout as elapse } from 'node:timers/promises';
import { ECHO_MS, HELD_PROMPT_MS, RECENT_INPUT_MS } from './delays';
import type { Engine, EngineListener } from './engines/engine';
import { KeyWatch } from './key-watch';
import { asPaste } from './keys';
import { findReader, foregroundJob, hasNewProcess, processIds } from './process/foreground';
import { PromptLine } from './prompt-line';
import { QuestionRedraw } from './question-redraw';
import { Run, type RunEnding } from './run';
import type { Settings } from './settings';
import type { Shell } from './shells/find-shell';
import { MarkerScanner, OWN, type Marker } from './shells/markers';
import type { Scripts } from './shells/scripts';
import { Transcript } from './transcript';

const REPLACES_HOOKS = /PS1|PROMPT_COMMAND|precmd|\bexec\b|(\.|source) .*(rc|profile)\b/;

/**
 * One shell, and the commands that run in it. Only our own markers move it from state to state,
 * so both engines behave alike, and neither a program's output nor a lost event can mislead it.
 */
export class Terminal<E extends Engine = Engine> {
  readonly engine: E;
  readonly transcript: Transcript;
  readonly redraw = new QuestionRedraw(() => ({
    key: this.scripts.key,
    engine: this.engine,
    question: () =>
      this.active?.phase === 'running' ? this.transcript.renderer.openLine() : undefined,
  }));
  /** The command that makes the terminal busy. */
  active?: Run;
  isClosed = false;
  /** Whether the person has typed in it, so that it is not ours to tidy away. */
  isPersons = false;
  /** Whether the last run left background jobs. */
  hasJobs = false;
  /**
   * - `starting`: the shell has not yet had a prompt.
   * - `due`: a run has ended, and the prompt after it is still to come.
   */
  private prompt: 'starting' | 'due' | 'drawing' | 'shown' | 'none' = 'starting';
  private readonly line = new PromptLine();
  private readonly keys: KeyWatch;
  /** Whether a command waits for input that no agent has given. */
  private isUnanswered = false;
  /** What ran before the first command, such as the helpers that rc files start. */
  private earlierProcesses?: Set<string>;
  private readonly runStarted = new Emitter<Run>();
  private lastOwn?: Run;
  private last?: Run;
  private runCount = 0;
  private lastInputAt = -Infinity;
  private nextPrompt?: Deferred<void>;
  private readonly firstPrompt = deferred();
  private readonly closure = deferred<number | undefined>();

  readonly ready = this.firstPrompt.promise;
  /** Gives the shell's exit code, if it ended by itself. */
  readonly closed = this.closure.promise;
  readonly onDidStartRun = this.runStarted.event;

  constructor(
    readonly name: string,
    /** Where the shell is, as of its last prompt. */
    public cwd: string,
    readonly scripts: Scripts,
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
          if (typeof part === 'string') this.onText(part);
          else this.onMarker(part);
        }
      },
      typed: (keys) => {
        this.isPersons = true;
        this.keys.noteKeys(keys);
      },
      entered: (line) => this.noteEntered(line, 'person'),
      interrupted: () => this.onInterrupted(),
      resized: (size) => {
        this.redraw.noteColumns(size.columns);
        this.transcript.renderer.resize(size);
      },
      closed: (code) => this.onExit(code),
    });
    this.keys = new KeyWatch(this.engine);
  }

  get shell(): Shell {
    return this.scripts.shell;
  }

  get isStarting(): boolean {
    return this.prompt === 'starting';
  }

  /** The run to wait for. A line typed in since never hides a result that the agent is owed. */
  get awaited(): Run | undefined {
    return this.lastOwn && !this.lastOwn.isReported ? this.lastOwn : this.last;
  }

  /** The active run, which may be a job that started without our hearing of it. */
  checkBusy(): Run | undefined {
    const job = !this.active && this.prompt === 'shown' && foregroundJob(this.engine.pid);
    if (job) this.noteEntered(job, 'person');
    return this.active;
  }

  /** Whether it would take a command now. */
  isFree(): boolean {
    return !this.isClosed && !this.checkBusy() && !this.hasPersonsLine();
  }

  /** Whether closing it would cost nobody anything. */
  async isSpare(): Promise<boolean> {
    if (this.isPersons || !this.isFree()) return false;
    const { earlierProcesses: known, engine } = this;
    if (known ? await hasNewProcess(engine.mark, known) : this.hasJobs) return false;
    await this.catchUpWithPerson();
    return this.isFree() && !this.isPersons;
  }

  /** Waits for the echo of any keys that the person has just pressed. */
  async catchUpWithPerson(): Promise<void> {
    if (this.active || this.isClosed) return;
    // What they typed during the last command shows only at the prompt after it.
    if (this.isPersons && this.prompt !== 'shown') await this.untilPrompt();
    else if (this.prompt === 'due' && this.keys.mayHaveTypedAhead)
      await this.untilPrompt(HELD_PROMPT_MS);
    // Their erasing of a line may still be on its way, too.
    if (this.wasTypedIn() || this.hasPersonsLine())
      await (this.engine.catchUp?.('now') ?? elapse(ECHO_MS));
  }

  /** Whether the person has typed at the prompt, and has not yet pressed Enter. */
  hasPersonsLine(): boolean {
    if (this.active || this.prompt !== 'shown') return false;
    const wasTypedIn = this.wasTypedIn();
    // Then the text is a job's, unless it is an echo that came before we could count the reads.
    if (!wasTypedIn && (!this.engine.integrated || this.hasJobs)) return false;
    const hasLine = this.line.holdsPersonsText(this.transcript.renderer.size, wasTypedIn);
    this.isPersons ||= hasLine;
    return hasLine;
  }

  /** @throws If the person has half a line typed. */
  assertNoPersonsLine(): void {
    if (!this.hasPersonsLine()) return;
    throw new Error(
      `The user is typing in terminal "${this.name}", so nothing was sent to it. Use another terminal, or try again later.`,
    );
  }

  /** @throws Unless the terminal is free. */
  assertFree(): void {
    if (this.isClosed) throw new Error(`Terminal "${this.name}" has closed. Use another.`);
    const busy = this.checkBusy();
    if (busy) {
      throw new Error(
        `Terminal "${this.name}" is busy running: ${inert(busy.command)}\n` +
          'Use terminal_wait, stop it by sending \\x03 with terminal_send_text, or use another terminal.',
      );
    }
    this.assertNoPersonsLine();
  }

  /** @throws Unless the terminal is free. */
  start(command: string, maxBytes: number): Run {
    this.assertFree();
    const run = new Run(command, ++this.runCount, maxBytes);
    this.active = this.last = this.lastOwn = run;
    this.runStarted.fire(run);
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
    const sent = this.transcript.wantsPastes
      ? asPaste(keys, this.active ? 'program' : 'shell')
      : keys;
    if (keys.includes('\r')) this.noteEntered(keys.trim().replaceAll('\r', '\n'));
    this.isUnanswered = false;
    this.line.noteOwnKeys(keys);
    this.engine.write(sent);
  }

  setWaiting(isWaiting: boolean): void {
    // The editor tells of no key, but a question that ends with no agent's answer had the person's.
    this.isPersons ||= this.isUnanswered && !isWaiting;
    this.isUnanswered = isWaiting;
    if (!this.isClosed) this.engine.showWaiting(isWaiting);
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

  private wasTypedIn(): boolean {
    return this.keys.wasTypedIn(this.prompt === 'shown');
  }

  private async untilPrompt(ms = this.settings().shellReadDrainMs): Promise<void> {
    this.nextPrompt ??= deferred();
    await within(this.nextPrompt.promise, ms);
  }

  private onText(text: string): void {
    if (this.redraw.isUnderWay) return;
    if (this.prompt === 'drawing' || (this.prompt === 'shown' && !this.active)) {
      this.line.write(text);
    }
    this.transcript.write(text);
  }

  private answer(text: string): void {
    const isTooLate = this.active?.phase === 'sent' && !this.shell.dialect.promptAwaitsAnswers;
    if (!this.engine.integrated && !isTooLate) this.engine.write(text);
  }

  private async send(run: Run): Promise<void> {
    const { shellStartBindMs, shellReadDrainMs } = this.settings();
    // Keys typed ahead of the prompt echo twice. The editor reports it too late to be worth a wait.
    if (!this.engine.integrated && this.prompt !== 'shown') {
      await this.untilPrompt();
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
      this.keys.noteCommand();
      this.line.noteOwnKeys(keys);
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
    this.redraw.noteMarker({ kind, value });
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
        if (value !== OWN || this.prompt === 'drawing') this.line.endPrompt();
        if (this.prompt !== 'drawing') return;
        this.prompt = 'shown';
        this.keys.notePrompt();
        this.nextPrompt?.resolve();
        this.nextPrompt = undefined;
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
      this.redraw.startAt(columns);
      this.transcript.renderer.resize({ columns, rows });
    }
    this.scripts.withdraw();
    this.transcript.turnTo(run);
    run.begin();
    if (run.isInterrupted) this.type('\x03');
  }

  private onPrompt(): void {
    const wasStarting = this.isStarting;
    if (wasStarting) this.earlierProcesses = processIds();
    this.prompt = 'drawing';
    this.line.reset();
    this.turnToPrompt();
    this.firstPrompt.resolve();
    if (wasStarting && this.active) void this.send(this.active);
  }

  private noteEntered(line: string, by: 'agent' | 'person' = 'agent'): void {
    if (this.active || this.isStarting || this.isClosed) return;
    const run = (this.active = this.last = new Run(line));
    run.isPersons = by === 'person';
    this.isPersons ||= run.isPersons;
    this.transcript.turnTo(run);
    run.begin();
    this.runStarted.fire(run);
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

  private end(run: Run, ending: RunEnding): void {
    if (run !== this.active) return;
    this.active = undefined;
    if (run.phase !== 'queued') this.turnToPrompt();
    run.end(ending);
  }

  private turnToPrompt(): void {
    this.transcript.turnTo(this.hasJobs && this.active?.phase !== 'sent' ? 'mixed' : 'muted');
  }
}
