// The fixed script of the trial. Each step judges the answer, and not just that one came.
import { findOnPath } from '@vscode-mcp/base';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Step } from './step';

/** It means the same in every shell. */
const COMMAND = 'echo vscode-mcp-works';
const PRINTED = /^vscode-mcp-works\s[^]*\[exit code: 0\]/m;
const LOOK_AGAIN_MS = 100;

export const STEPS: readonly Step[] = [
  {
    name: 'a command',
    extension: 'execute',
    tools: ['execute'],
    async run({ call }) {
      await call('execute', { command: COMMAND }, PRINTED);
      return 'Its output and exit code came back.';
    },
  },
  terminalStep('shell'),
  terminalStep('pty'),
  {
    name: 'a check',
    extension: 'ide',
    tools: ['get_diagnostics'],
    async run({ write, call }) {
      // With a tsconfig.json, the editor would go on showing a problem in it once the folder is gone.
      const file = write('broken.ts', "export const count: number = 'one';\n");
      await call('get_diagnostics', { file, timeout_ms: 50_000 }, /2322/);
      return 'It found the type error in a TypeScript file.';
    },
  },
  {
    name: 'a rename',
    extension: 'ide',
    tools: ['rename_symbol'],
    async run({ write, call, saw }) {
      const file = write('shape.ts', 'export const width = 1;\n');
      const user = write('user.ts', "import { width } from './shape';\nvoid width;\n");
      const said = await call('rename_symbol', { file, symbol: 'width', new_name: 'size' });
      if ([file, user].some((each) => /width/.test(readFileSync(each, 'utf8'))))
        throw new Error(`The old name is still on disk. rename_symbol answered: ${said}`);
      saw('edit-entries', true);
      return 'The name changed in both of two files.';
    },
  },
  ownTrial("the language tools' patches", 'ide'),
  {
    name: 'a debug stop',
    extension: 'debug',
    tools: ['debug_breakpoints', 'debug_start', 'debug_stop'],
    lacks: () => (findOnPath('node') ? undefined : "Node is not on the editor's PATH."),
    async run({ write, call, afterwards }) {
      await call(trialToolOf('debug'));
      const file = write('program.cjs', 'const answer = 6 * 7;\nconsole.log(answer);\n');
      afterwards('debug_breakpoints', { action: 'remove', file, line: 2 });
      await call('debug_breakpoints', { action: 'add', file, line: 2 });
      afterwards('debug_stop');
      await call('debug_start', { file, timeout_ms: 50_000 }, /program\.cjs:2[^]*answer\W+42/);
      return 'A Node program stopped at its breakpoint, and its variable was read.';
    },
  },
  {
    name: 'a diff',
    extension: 'selection-diff',
    tools: ['openDiff', 'closeDiff', 'get_editor_state'],
    async run({ write, call, afterwards, saw, signal }) {
      const name = `trial-${randomUUID().slice(0, 8)}.txt`;
      const filePath = write(name, 'before\n');
      afterwards('closeDiff');
      const answer = call('openDiff', { filePath, newContent: 'after\n' }, /accepted/);
      const untilTab = async (isOpen: boolean): Promise<void> => {
        for (;;) {
          const state = await call('get_editor_state');
          saw('round-trip', !state.startsWith('[may be stale'));
          if (state.includes(name) === isOpen) return;
          await sleep(LOOK_AGAIN_MS, undefined, { signal });
        }
      };
      await Promise.all([answer, untilTab(true).then(() => call('closeDiff'))]);
      saw('open-diff-tab', true);
      await untilTab(false);
      return 'A proposal opened in a tab, and closed again.';
    },
  },
  ownTrial('a change and its undo', 'changes'),
  {
    name: 'a notebook',
    extension: 'notebook',
    tools: ['notebook_edit', 'notebook_read'],
    async run({ write, call }) {
      const cells = [{ id: 'a', cell_type: 'markdown', metadata: {}, source: ['before'] }];
      const notebook = { cells, metadata: {}, nbformat: 4, nbformat_minor: 5 };
      const file = write('notes.ipynb', JSON.stringify(notebook));
      await call('notebook_edit', { file, action: 'replace', cell: 1, source: 'rewritten' });
      await call('notebook_read', { file }, /rewritten/);
      if (!readFileSync(file, 'utf8').includes('rewritten'))
        throw new Error('The edit of a cell was not saved.');
      return 'A cell was edited, saved and read. No kernel was started.';
    },
  },
  ownTrial('an external server', 'external-mcp'),
];

function terminalStep(engine: 'shell' | 'pty'): Step {
  return {
    name: `the ${engine} engine`,
    extension: 'terminal',
    tools: ['terminal_create', 'terminal_run', 'terminal_close'],
    async run({ call, afterwards, saw }) {
      const name = `trial-${randomUUID().slice(0, 8)}`;
      afterwards('terminal_close', { terminal_name: name });
      await call('terminal_create', { name_prefix: name, engine });
      await call('terminal_run', { terminal_name: name, command: COMMAND }, PRINTED);
      if (engine === 'shell') saw('editor-sequences', true);
      return 'A terminal opened, and gave back the output and exit code of a command.';
    },
  };
}

/** Runs a provider's own `trial`. Each of ours has the id of its extension. */
export function ownTrial(name: string, id: string): Step {
  return { name, extension: id, tools: [], run: ({ call }) => call(trialToolOf(id)) };
}

export function trialToolOf(providerId: string): string {
  return `try_${providerId.replaceAll('.', '_')}`.slice(0, 64);
}
