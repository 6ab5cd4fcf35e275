import assert from 'node:assert/strict';
import path from 'node:path';
import { debugProject } from '../fixtures/debug-project';
import { Editor } from '../rig/editor';
import { writeFiles } from '../rig/support';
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
    async trace({ config, line, hits }) {
      const where = new vscode.Location(
        vscode.Uri.file(config.program),
        new vscode.Position(line - 1, 0),
      );
      const breakpoints = [new vscode.SourceBreakpoint(where)];
      const resume = () => latest.session.customRequest('continue', { threadId: latest.threadId });
      vscode.debug.addBreakpoints(breakpoints);
      const seen = [await localsAfter(() => vscode.debug.startDebugging(folder, config, options))];
      while (seen.length < hits) seen.push(await localsAfter(resume));
      await new Promise((resolve) => {
        const listener = vscode.debug.onDidTerminateDebugSession(({ parentSession }) => {
          if (!parentSession) resolve(listener.dispose());
        });
        resume();
      });
      vscode.debug.removeBreakpoints(breakpoints);
      return seen.join('\n');
    },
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
    await agent.text('debug_stop');

    writeFiles(folder, {
      'ten.js': 'for (let turn = 0; turn < 10; turn++) {\n  Math.abs(turn);\n}\n',
    });
    const ten = { ...config, name: 'Ten', program: path.join(folder, 'ten.js') };
    const showsTen = async (call) => assert.equal((await call).match(/turn = \d/g).length, 10);
    await compare({
      name: 'A trace with ten hits',
      window,
      target: 1.2,
      ours: () => showsTen(agent.text('debug_trace', { config: ten, at: ['ten.js:2'] })),
      baseline: () => showsTen(raw.text('trace', { config: ten, line: 2, hits: 10 })),
      rounds: 12,
      warmup: 2,
    });
    await raw.close();
  } finally {
    await editor.stop();
  }
}
