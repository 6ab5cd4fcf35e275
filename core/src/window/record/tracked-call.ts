import type { Arguments, CommandEnd, FileEdit, ToolResult } from '@vscode-mcp/api';
import { counted, cutMiddle, firstChars, lastChars } from '@vscode-mcp/base';
import type { CallPlan } from '../plan';
import { inWords, summaryOf } from '../plan-wording';
import { RECORD_VERSION, type CallOutcome, type RecordedDecision, type RecordEntry } from './entry';
import { isSecretName, secretsInCommand, type Secrets } from './secrets';
import { HIDDEN } from './span';

const MAX_SUMMARY_BYTES = 8000;
const MAX_SEARCHED_BYTES = 8 * MAX_SUMMARY_BYTES;
const MAX_OUTPUT = 2000;
const MAX_ARGUMENT = 200;
const MAX_FILES = 200;
/** Secrets are hidden before the text is cut, so that none is left in part. */
const CUT_MARGIN = 8000;
const CUT_OFF: readonly CallOutcome[] = ['cancelled', 'disconnected', 'interrupted'];

export interface Surroundings {
  readonly windowId: string;
  readonly secrets: Secrets;
  displayPath(file: string): string;
  mentionsPrivate(command: string): boolean;
}

/** All that is known of one call, secrets included. Only its `entry` outlives it. */
export class TrackedCall {
  private readonly time = Date.now();
  private readonly start = performance.now();
  private durationMs?: number;
  private text = '';

  outcome: CallOutcome = 'running';
  decision: RecordedDecision = 'none';
  plan?: CallPlan;
  exitCode?: number | null;
  readonly edits: FileEdit[] = [];
  hasReadPrivate = false;
  /** Whether its tool's `run` was called. */
  hasStarted = false;
  isPersons = false;
  /** The end of a command that outlasts the call. */
  laterEnd?: Promise<CommandEnd>;

  constructor(
    readonly id: string,
    readonly toolName: string,
    readonly clientName: string,
    private readonly input: Arguments,
  ) {}

  /** How it went, if the tool did its job. */
  get commandOutcome(): CallOutcome {
    return this.exitCode === undefined || this.exitCode === 0 ? 'ok' : 'failed';
  }

  /** A provider may be plain JavaScript. */
  noteExit(code: unknown): void {
    this.exitCode = Number.isInteger(code) ? (code as number) : null;
  }

  end(outcome: CallOutcome, { content }: ToolResult): void {
    this.outcome = outcome;
    this.durationMs = Math.round(performance.now() - this.start);
    if (outcome === 'ok' && this.exitCode === undefined && !this.plan?.commands.length) return;
    this.text = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
  }

  entry(around: Surroundings): RecordEntry {
    const { plan, edits } = this;
    const own = this.secretValues();
    around.secrets.remember(own);
    const spelt = (plan?.commands ?? []).flatMap(({ command }) =>
      secretsInCommand(cutMiddle(command, MAX_SEARCHED_BYTES)),
    );
    const safe = (text: string, isCommand = false): string =>
      cutMiddle(
        around.secrets.inSummary(cutMiddle(text, MAX_SEARCHED_BYTES), own, isCommand),
        MAX_SUMMARY_BYTES,
      );
    const isCommand = Boolean(plan?.commands.length);
    const touched = edits.length > 0 ? edits.map(({ path }) => path) : plannedFiles(plan);
    return {
      version: RECORD_VERSION,
      id: this.id,
      time: new Date(this.time).toISOString(),
      window: around.windowId,
      client: this.clientName,
      tool: firstChars(this.toolName, 80),
      summary: safe(plan ? summaryOf(plan, describeArguments) : unplanned(this.input), isCommand),
      decision: this.decision,
      outcome: this.outcome,
      files: [...new Set(touched)].slice(0, MAX_FILES).map(around.displayPath),
      durationMs: this.durationMs ?? Math.round(performance.now() - this.start),
      directory: plan?.commands.at(-1)?.cwd ?? plan?.given.cwd,
      target: plan?.target && safe(plan.target),
      exitCode: this.exitCode,
      output: this.output([...own, ...spelt], around),
      hasCommand: isCommand || undefined,
      hasEdits: edits.length > 0 || undefined,
      isDescribed: plan?.summary !== undefined || undefined,
      effect: plan?.effect,
      didNotRun: (CUT_OFF.includes(this.outcome) && !this.hasStarted) || undefined,
      isPersons: this.isPersons || undefined,
      pid: this.durationMs === undefined ? process.pid : undefined,
    };
  }

  private output(own: readonly string[], around: Surroundings): string | undefined {
    if (this.text === '') return undefined;
    const commands = this.outcome === 'refused' ? [] : (this.plan?.commands ?? []);
    // Any part of it may come back, in any order.
    const isUnsafe =
      commands.some(({ stdin }) => stdin) || own.some(({ length }) => length > CUT_MARGIN);
    if (isUnsafe && this.outcome !== 'refused') return '[not kept, since it may repeat the input]';
    if (this.hasReadPrivate || commands.some(({ command }) => around.mentionsPrivate(command)))
      return '[not kept, since it may hold a private file]';
    const end = lastChars(this.text, MAX_OUTPUT + CUT_MARGIN);
    const safe = around.secrets.inOutput(end, own, MAX_OUTPUT);
    return this.text.length <= MAX_OUTPUT ? safe : `[earlier output not kept]\n${safe}`;
  }

  /** From the arguments too: a provider need not declare them in its plan. */
  private secretValues(): string[] {
    const values = [...(this.plan?.commands ?? []), this.plan?.given ?? {}].flatMap(
      ({ env = {}, stdin = '' }) => [...Object.values(env).map(String), stdin],
    );
    inWords(this.input, (text, name) => (isSecretName(name) && values.push(text), ''));
    return values.map((value) => value.trim()).filter(Boolean);
  }
}

function plannedFiles(plan: CallPlan | undefined): string[] {
  return [...(plan?.writes ?? []), ...(plan?.reads ?? [])];
}

/** A long value is most often a file's text, which the record has no business with. */
function describeArguments(input: Arguments): string {
  return inWords(input, (text, name) => {
    if (isSecretName(name)) return HIDDEN;
    const isShort = text.length <= MAX_ARGUMENT && !text.includes('\n');
    return isShort ? text : `(${counted(text.length, 'character')})`;
  }).join(', ');
}

/** Its provider has not said which arguments are input, such as a password, so most stay out. */
function unplanned({ command, file }: Arguments): string {
  return [command, file].find((value) => typeof value === 'string') ?? '';
}
