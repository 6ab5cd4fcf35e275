import type { Call, Tool } from '@vscode-mcp/api';
import { roundTrip } from '@vscode-mcp/editor-kit';
import { defineTool, inert, marker, Optional, until } from '@vscode-mcp/base';
import * as vscode from 'vscode';
import { SHARING_ANSWER_MS } from '../delays';
import { isAgentsTab } from '../engines/tab';
import { screenText } from './screen-text';
import { MAX_KEPT_BYTES, type RecordedCommand } from './recorder';
import type { Sharing } from './sharing';

const MIN_OUTPUT_BYTES = 500;
const NOTHING =
  'No command has been recorded. None is kept from before this window loaded, or while the person refused to share them: ask the person to run it again.';

class HistoryInput {
  @Optional('string', 'Default: all of theirs.')
  terminal_name?: string;

  @Optional('from 1', 'How many commands.')
  last: number = 5;
}

export function historyTool(sharing: Sharing): Tool {
  return defineTool({
    name: 'terminal_history',
    description:
      'When the person asks why something just failed: the commands in their own terminals, with output. They must agree first.',
    effect: 'read',
    input: HistoryInput,
    async run({ terminal_name: name, last }, call) {
      if (!sharing.recorder && !sharing.refusal) await ask(sharing, call);
      // After one round trip, a command that has just ended is known here.
      await roundTrip();
      const { recorder, refusal = 'they have not answered the request in the editor' } = sharing;
      if (!recorder) {
        throw new Error(
          `The person's terminals are not shared: ${refusal}. Ask them to paste the output, or run the command yourself.`,
        );
      }
      const isMeant = meant(name, recorder.commands);
      const all = recorder.commands.filter(({ terminal, line }) => line && isMeant(terminal));
      const chosen = all.slice(-last);
      const maxBytes = Math.max(call.maxOutputBytes / chosen.length - 300, MIN_OUTPUT_BYTES);
      const earlier = all.slice(0, -last).filter(({ ending }) => !ending);
      const unrecorded = theirs().filter(
        (each) => isMeant(each) && !each.shellIntegration && each.state.isInteractedWith,
      );
      return [
        ...(chosen.length > 0 ? chosen.map((each) => describe(each, maxBytes)) : [NOTHING]),
        ...earlier.map(
          ({ terminal, line }) => `[also still running, in ${label(terminal)}: ${inert(line)}]`,
        ),
        ...unrecorded.map((each) =>
          marker(
            'incomplete',
            `${label(each)} has no shell integration, so its commands cannot be seen. Ask the person to paste them.`,
          ),
        ),
      ].join('\n\n');
    },
  });
}

async function ask(sharing: Sharing, { client, signal, progress }: Call): Promise<void> {
  sharing.ask(client);
  progress({ message: 'Waiting for the person to agree to share their terminals' });
  await until(
    sharing.onDidChange,
    () => sharing.recorder ?? sharing.refusal,
    SHARING_ANSWER_MS,
    signal,
  );
}

/** @throws If no terminal of the person's has that name. */
function meant(
  name: string | undefined,
  commands: readonly RecordedCommand[],
): (terminal: vscode.Terminal) => boolean {
  if (name === undefined) return () => true;
  const all = [...commands.map(({ terminal }) => terminal), ...theirs()];
  const isMeant = (terminal: vscode.Terminal): boolean =>
    [terminal.name, nameOf(terminal)].includes(name);
  if (all.some(isMeant)) return isMeant;
  const names = [...new Set(all.map(nameOf))].join(', ') || 'none';
  throw new Error(
    `The person has no terminal named "${inert(name)}". Theirs are: ${names}. For an agent's terminal, use terminal_read_output.`,
  );
}

const numbers = new WeakMap<vscode.Terminal, number>();
let numbered = 0;

/** The editor names a tab after whatever runs in it, so several are `bash`, and not for long. */
function nameOf(terminal: vscode.Terminal): string {
  const given = terminal.creationOptions.name;
  // A new tab has no name until its process is up.
  if (given) return inert(terminal.name || given);
  if (!numbers.has(terminal)) numbers.set(terminal, ++numbered);
  return `#${numbers.get(terminal)}`;
}

function label(terminal: vscode.Terminal): string {
  return `terminal "${nameOf(terminal)}"`;
}

function theirs(): vscode.Terminal[] {
  return vscode.window.terminals.filter((each) => !isAgentsTab(each));
}

function describe(
  { terminal, line, cwd, output, ending }: RecordedCommand,
  maxBytes: number,
): string {
  const when = ending ? `, ended ${ago(ending.at)} ago` : '';
  const status = !ending
    ? '[STILL RUNNING — the output so far]'
    : ending.code === undefined
      ? '[ended, no exit code]'
      : `[exit code: ${ending.code}]`;
  const text = screenText(output, MAX_KEPT_BYTES, maxBytes);
  return `[${label(terminal)}, in ${cwd ?? 'an unknown directory'}${when}]\n$ ${line}\n${text}${status}`;
}

function ago(time: number): string {
  const seconds = Math.round((Date.now() - time) / 1000);
  return seconds < 120 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}
