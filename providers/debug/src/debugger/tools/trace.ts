import type { Call, CallContext, Tool } from '@vscode-mcp/api';
import { Deadline, defineTool, marker, Optional } from '@vscode-mcp/base';
import { IsNotEmpty, Max } from 'class-validator';
import { lines } from '../../common/text';
import { askToSave } from '../../common/unsaved-work';
import { checkLine } from '../breakpoints/check-line';
import { describePlace } from '../breakpoints/describe';
import type { Debugging } from '../debugging';
import { approvalFor, DEBUGGER } from '../launch/approval';
import { assertUnchanged, planStart } from '../launch/plan';
import { crashOf, exitStatus, recordExit } from '../report/end';
import { missingOutputNote, newOutput } from '../report/output';
import type { FileLine } from '../session/bindings';
import type { DebugRun } from '../session/run';
import { Trace } from '../trace/trace';
import { StartInput, startPlan } from './start';
import { startFailure } from './waiting';

class TraceInput extends StartInput {
  @Optional('strings', 'Lines, each as path:line.', { maxItems: 50 })
  at?: string[];

  @Optional('strings', 'Expressions to evaluate at each.', { maxItems: 20 })
  @IsNotEmpty({ each: true })
  watch?: string[];

  @Optional('from 1')
  @Max(1000)
  max_hits = 20;
}

export function traceTool(debugging: Debugging): Tool {
  const { runs, launcher } = debugging;
  return defineTool({
    name: 'debug_trace',
    description:
      'When a program or test fails, use this instead of adding prints. Runs it once (one of name, config, file, test or command) and returns the caller and locals at each hit of a line in at, then any uncaught exception, the output and the exit code.',
    effect: 'execute',
    alwaysLoad: true,
    input: TraceInput,

    async prepare(input, context) {
      const at = await Promise.all([...new Set(input.at)].map((text) => lineOf(text, context)));
      const start = await planStart(input, context);
      const { commands = [], summary } = approvalFor(start);
      const watches = (input.watch ?? []).map((command) => ({ command, shell: DEBUGGER }));
      return {
        plan: { start, at },
        ...(commands.length + watches.length > 0 && { commands: [...commands, ...watches] }),
        ...askToSave(start.saves, context),
        reads: at.map(({ file }) => file),
        summary: lines(
          summary,
          at.length > 0 &&
            `Note the variables at ${at.map((line) => describePlace(line, context)).join(', ')}`,
          watches.length > 0 &&
            `Evaluate the last ${watches.length === 1 ? 'line' : `${watches.length} lines`} above at each stop`,
        ),
      };
    },

    async run({ watch = [], max_hits, timeout_ms }, call, { start, at }) {
      await assertUnchanged(start);
      const deadline = new Deadline(timeout_ms);
      const trace = new Trace(runs, { at, watch, maxHits: max_hits }, call);
      // A slow debugger can come up after the call has given up on it.
      const onSession = (run: DebugRun): void =>
        trace.isOver ? void launcher.stop([run]) : trace.take(run);
      try {
        return await startPlan(debugging, start, { call, deadline, onSession }, () =>
          follow(debugging, trace, deadline, call),
        );
      } finally {
        trace.dispose();
        await launcher.stop(trace.traced);
        for (const run of trace.traced) run.endReported = true;
      }
    },
  });
}

async function follow(
  debugging: Debugging,
  trace: Trace,
  deadline: Deadline,
  call: Call,
): Promise<string> {
  const { traced } = trace;
  await trace.follow(deadline);
  const failed = traced.find((run) => run.failedToStart);
  if (failed) throw startFailure(debugging, failed, call);

  const late = traced.filter((run) => !run.ended && !run.root.finishing);
  const places = await Promise.all(late.map((run) => trace.describePosition(run)));
  await debugging.launcher.stop(traced.filter((run) => !run.ended));
  const ends = traced.map((run) => {
    recordExit(run, call);
    const stopped = run.isAttached ? 'the debugger detached' : 'it was ended';
    return lines(
      traced.length > 1 && `${run.label}:`,
      run.root.failure,
      !trace.hasException && crashOf(run),
      newOutput(run, call.client.id, 'Output'),
      missingOutputNote(run),
      !run.ended &&
        `[the debugger of ${run.label} does not end; ask the user to reload the window]`,
      late.includes(run)
        ? marker(
            'incomplete',
            `the program had not finished in ${deadline}, so ${stopped}. Raise timeout_ms if it is only slow.`,
          )
        : exitStatus(run),
    );
  });
  const testReports = await Promise.all(traced.map(async (run) => run.testReport?.(call)));
  return lines(trace.report(), ...places, ...testReports, ...ends);
}

async function lineOf(text: string, { resolvePath }: CallContext): Promise<FileLine> {
  // Other results print a column too.
  const [, file, line] = /^(.+?):(\d+)(?::\d+)?$/.exec(text.trim()) ?? [];
  if (!file || Number(line) < 1) {
    throw new Error(
      `at takes path:line, with lines from 1, such as "src/sum.js:4". Got ${JSON.stringify(text)}.`,
    );
  }
  const place = { file: resolvePath(file), line: Number(line) };
  await checkLine(place);
  return place;
}
