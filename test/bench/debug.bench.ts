import assert from 'node:assert/strict';
import path from 'node:path';
import { debugProject } from '../fixtures/debug-project';
import { Editor } from '../rig/editor';
import { connectBareServer } from './baseline';
import { compare, timed } from './measure';

/** The fewest requests that get from a launch or a step to the locals, through the debug API. */
function rawTools(vscode) {
  let onStop;
  let latest;
  vscode.debug.registerDebugAdapterTrackerFactory('*', {
    createDebugAdapterTracker: (session) => ({
      onDidSendMessage({ event, body }) {
        if (event !== 'stopped') return;
        latest = { session, threadId: body.threadId };
        onStop?.();
      },
    }),
  });
  const localsAfter = async (action) => {
    await new Promise((resolve) => {
      onStop = resolve;
      action();
    });
    const { session, threadId } = latest;
    const { stackFrames } = await session.customRequest('stackTrace', { threadId, levels: 1 });
    const { scopes } = await session.customRequest('scopes', { frameId: stackFrames[0].id });
    const { variablesReference } = scopes[0];
    const { variables } = await session.customRequest('variables', { variablesReference });
    return variables.map(({ name, value }) => `${name} = ${value}`).join('\n');
  };
  const [folder] = vscode.workspace.workspaceFolders;
  const options = { suppressSaveBeforeStart: true };
  return {
    start: ({ config }) => localsAfter(() => vscode.debug.startDebugging(folder, config, options)),
    step: () =>
      localsAfter(() => latest.session.customRequest('next', { threadId: latest.threadId })),
  };
}

export default async function () {
  const editor = await Editor.start({ extensions: ['debug'] });
  try {
    const folder = debugProject();
    const window = await editor.open(folder);
    await window.run((vscode) => vscode.extensions.getExtension('vscode-mcp.debug').activate());
    const agent = await window.connect();
    const raw = await connectBareServer(window, rawTools);
    const program = path.join(folder, 'loop.js');
    const config = { type: 'node', request: 'launch', name: 'Loop', program };
    const showsLocals = async (call) => assert.match(await call, /turns = \d/);
    await agent.text('debug_breakpoints', { action: 'add', file: program, line: 4 });

    const timeStart = (start) => async () => {
      const ms = await timed(() => showsLocals(start()));
      await agent.text('debug_stop', { all: true });
      return ms;
    };
    await compare({
      name: 'Start to first variable',
      window,
      target: 1.15,
      ours: timeStart(() => agent.text('debug_start', { config })),
      baseline: timeStart(() => raw.text('start', { config })),
      rounds: 12,
      warmup: 2,
      selfTimed: true,
    });

    await agent.text('debug_start', { config });
    await agent.text('debug_breakpoints', { action: 'clear' });
    await compare({
      name: 'A step with its locals',
      window,
      target: 1.5,
      ours: () => showsLocals(agent.text('debug_control', { action: 'next' })),
      baseline: () => showsLocals(raw.text('step')),
      rounds: 60,
      warmup: 10,
    });
    await raw.close();
  } finally {
    await editor.stop();
  }
}
