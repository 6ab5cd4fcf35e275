// A window's whole core with no editor around it: plain objects stand where the editor's ports do.
import { createRuntime, StateFolder } from '@vscode-mcp/core';
import { Emitter } from '@vscode-mcp/base';
import path from 'node:path';

function watched(initial) {
  const changed = new Emitter();
  return {
    value: initial,
    onDidChange: changed.event,
    set(changes) {
      this.value = { ...this.value, ...changes };
      changed.fire();
    },
  };
}

export const foldersOf = (paths) =>
  paths.map((each) => ({ name: path.basename(each), path: each }));

export function createBareWindow({ home, folders = [], label = undefined, settings }) {
  const window = {
    lines: [],
    warnings: [],
    /** Open questions: `{ request, answer(choice) }`. */
    questions: [],
    /** Stands for the editor's page. While it is a pending promise, the page is silent. */
    page: undefined,
    settings: watched({
      approvalMode: 'auto',
      commandRules: {},
      disabledTools: [],
      privateFiles: ['.env*', '*.pem'],
      maxOutputBytes: 50_000,
      host: '127.0.0.1',
      mode: 'auto',
      satelliteTimeoutMs: 300_000,
      ...settings,
    }),
    workspace: watched({
      label: label ?? path.basename(folders[0] ?? 'Empty window'),
      folders: foldersOf(folders),
      key: folders[0],
    }),
  };
  const ask = (request) => new Promise((answer) => window.questions.push({ request, answer }));
  const { runtime, dispose } = createRuntime({
    state: new StateFolder(home),
    settings: window.settings,
    workspace: window.workspace,
    roundTrip: async () => window.page,
    log: (_level, line) => window.lines.push(line),
    person: {
      askApproval: ask,
      askConsent: ask,
      showNotice: ask,
      warn: (text) => window.warnings.push(text),
    },
  });
  let providers = 0;
  /** Registers a provider of these tools; `overrides` replace its members. */
  const provide = (tools, overrides = {}) => {
    const id = `p${++providers}`;
    return runtime.api.v1.registerProvider(
      { id: 'test.fixture' },
      { id, label: id, provideTools: () => tools, ...overrides },
    );
  };
  return Object.assign(window, { runtime, dispose, provide });
}

/** A tool that takes any input. `run` may return a string. */
export function tool(name, run, overrides = {}) {
  return {
    name,
    description: `The ${name} tool.`,
    effect: 'read',
    inputSchema: { type: 'object' },
    async run(input, call) {
      const result = await run(input, call);
      return typeof result === 'string' ? { content: [{ type: 'text', text: result }] } : result;
    },
    ...overrides,
  };
}

export const aborted = (signal) =>
  new Promise((resolve) => signal.addEventListener('abort', () => resolve(signal.reason)));
