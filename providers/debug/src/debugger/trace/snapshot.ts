// What a trace notes at one stop. The program then runs on, so no ids or references are given.
import type { Call } from '@vscode-mcp/api';
import { messageOf } from '@vscode-mcp/base';
import { clip, lines } from '../../common/text';
import { frameLocation, isLibrary, privateFileOf, sourceLine, type Frame } from '../report/stack';
import type { Adapter } from '../session/adapter';
import { sameFile } from '../session/bindings';
import { isLldb } from '../session/native';
import type { RunStop } from '../session/run';
import { localsOf } from '../values/scopes';
import {
  expand,
  oneLine,
  renderChildren,
  rootNode,
  watchValue,
  type VariableNode,
} from '../values/variables';

export function describeFrame(frame: Frame, call: Call): string {
  return `${frameLocation(frame, call)} in ${clip(frame.name, 200)}`;
}

/** The nearest of the program's own frames: a library between, such as `map`, says little. */
export function describeCaller(callers: readonly Frame[], call: Call): string {
  const frames = callers.filter(({ presentationHint }) => presentationHint !== 'label');
  const own = frames.find((frame) => !isLibrary(frame));
  if (!own) return '';
  return `, called ${own === frames[0] ? '' : 'indirectly '}from ${describeFrame(own, call)}`;
}

/** A frame's locals and the watches, after its source line if that is wanted. */
export async function snapshot(
  { run, adapter }: RunStop,
  frame: Frame,
  { watch, withSource }: { watch: readonly string[]; withSource: boolean },
  call: Call,
): Promise<string> {
  const privateFile = privateFileOf(frame, call);
  if (privateFile && !call.plan.reads?.some((file) => sameFile(file, privateFile))) {
    return '[this file is private: name a line of it in at, and the user is asked]';
  }
  const [source, locals] = await Promise.all([
    withSource && sourceLine(adapter, frame, run.startedAt),
    localsOf(adapter, frame.id, { dataOnly: true }).then((nodes) => membersOf(adapter, nodes)),
  ]);
  // After the locals, which a watch could change.
  const watches = await Promise.all(watch.map((expression) => watched(adapter, frame, expression)));
  return lines(source, ...locals, ...watches.flat());
}

async function watched(adapter: Adapter, frame: Frame, expression: string): Promise<string[]> {
  const name = `watch ${expression}`;
  try {
    const node = rootNode({ variablesReference: 0 });
    node.children = [{ variable: { ...(await watchValue(adapter, frame.id, expression)), name } }];
    return await membersOf(adapter, [node]);
  } catch (error) {
    return [`  ${oneLine(name)} failed: ${oneLine(messageOf(error).trim().split('\n')[0]!)}`];
  }
}

async function membersOf(adapter: Adapter, nodes: VariableNode[]): Promise<string[]> {
  // The other debuggers show the members of a value in its text. lldb gives an address.
  if (isLldb(adapter.session.type)) await expand(adapter, nodes, 2);
  return nodes.flatMap((node) => renderChildren(node));
}
