import { counted, lastChars, marker } from '@vscode-mcp/base';
import { lines } from '../../common/text';
import { linesOf, type OutputExcerpt, type OutputPiece } from '../session/output-log';
import type { DebugRun } from '../session/run';

export const NEW_OUTPUT_CHARACTERS = 8000;

/** The end of an excerpt, with a heading wherever the stream changes. */
export function renderOutput(
  excerpt: OutputExcerpt,
  { maxLines = Infinity, maxCharacters = Infinity, advice = '' } = {},
): string {
  const all = linesOf(excerpt);
  const kept: OutputPiece[] = [];
  let room = maxCharacters;
  let cutLine = false;
  for (let index = all.length - 1; index >= 0 && kept.length < maxLines; index--) {
    const { stream, text } = all[index]!;
    cutLine = text.length > room;
    if (cutLine && room < maxCharacters / 2) break;
    kept.push({ stream, text: cutLine ? `…${lastChars(text, room)}` : text });
    room -= text.length + 1;
    if (room <= 0) break;
  }

  const body = kept
    .reverse()
    .flatMap(({ stream, text }, index) =>
      stream === kept[index - 1]?.stream ? [text] : [`--- ${stream} ---`, text],
    );
  const omitted = all.length - kept.length;
  return lines(
    excerpt.dropped > 0 && `[${excerpt.dropped} earlier characters were dropped from the buffer]`,
    omitted > 0 && `[${counted(omitted, 'earlier line')} not shown${advice}]`,
    omitted === 0 && cutLine && `[the first line is cut${advice}]`,
    body.join('\n'),
  );
}

export function newOutput(run: DebugRun, clientId: string, heading = 'New output'): string {
  const output = renderOutput(run.takeNewOutput(clientId), {
    maxCharacters: NEW_OUTPUT_CHARACTERS,
    advice: '; see debug_console_output',
  });
  return output && `${heading}:\n${output}`;
}

/** Says what output the debugger does not pass on. */
export function missingOutputNote(run: DebugRun): string | undefined {
  const { configuration } = run.root.session;
  if (run.usesTerminal) {
    const terminal = configuration.console === 'externalTerminal' ? 'an external' : 'a';
    return marker(
      'incomplete',
      `this configuration sends the program's output to ${terminal} terminal, so some or all of it is not captured here; "console": "internalConsole" captures it`,
    );
  }
  if (run.isAttached) {
    return marker(
      'incomplete',
      'an attached program keeps its own stdout and stderr; only what the debugger passes on is here',
    );
  }
  if (run.capturesConsoleOnly) {
    return '[only console.* output is captured; "outputCapture": "std" in the configuration adds direct writes to stdout and stderr]';
  }
  return undefined;
}
