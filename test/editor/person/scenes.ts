// What an agent does beside the person. A new tool joins the test by a step here.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { LINT } from '../run/project';

/** A tool, its arguments, and what its result must show. One that is to fail starts `^Error`. */
type Step = [tool: string, input: object, result: RegExp];

interface Scene {
  readonly steps: Step[];
  /** Of `Person.typeThrough`. */
  readonly options?: object;
  /** What else the person has done before, and what must hold afterwards. */
  prepare?(window): Promise<void>;
  check?(window): void;
  /** What they do beside typing. */
  meanwhile?(window): Promise<void>;
}

/** A browser serves keys first, so on a busy machine unbroken typing starves its other work. */
const pauseAfterMs = 3000;

const cellOf = (source, outputs = '') =>
  `{"cell_type":"code","metadata":{},"outputs":[${outputs}],"source":"${source}"}`;
const NUMBERS =
  '{"output_type":"display_data","metadata":{},"data":{"application/json":[1234567890123456789,1.0]}}';
const notebookWith = (source) =>
  `{"cells":[${cellOf(source)},${cellOf('b', NUMBERS)}],"metadata":{},"nbformat":4,"nbformat_minor":4}`;

/** The files that the scenes work on. Each seat has a copy, in its own folder. */
export const filesIn = (folder) => ({
  [`${folder}/price.ts`]: 'export function fmt(cents: number) {\n  return `$${cents / 100}`;\n}\n',
  [`${folder}/cart.ts`]:
    "import { fmt } from './price';\n\nexport function label() {\n  return fmt(250);\n}\n",
  [`${folder}/messy.ts`]:
    "import { label } from './cart';\nimport { fmt } from './price';\nexport   const  tag=fmt(1)\n",
  [`${folder}/broken.ts`]: 'export function later() {\n  await label();\n}\n',
  [`${folder}/sum.js`]:
    'let total = 0;\nfor (const item of [1, 2, 3]) {\n  total += item;\n}\nconsole.log(total);\n',
  [`${folder}/sums.ipynb`]: notebookWith('a = 1'),
  [`${folder}/broken.json`]: '{ "a": 1 "b": 2 }\n',
  [`${folder}/broken.css`]: 'a { color }\n',
});

export const SHARED_FILES = {
  'tsconfig.json': JSON.stringify({ compilerOptions: { strict: true, target: 'es2022' } }),
  '.vscode/tasks.json': JSON.stringify({
    version: '2.0.0',
    tasks: [
      { label: 'greet', type: 'shell', command: 'echo hello' },
      { label: 'lint', type: 'shell', command: 'echo a.js:1:1 error bad', problemMatcher: LINT },
    ],
  }),
  'test/one.spec.js': "it('passes', () => {});\n",
};

export function scenesIn(folder): Record<string, Scene> {
  const [price, cart, messy, broken, program, notebook, json, css] = Object.keys(filesIn(folder));
  const fmt = { file: price, symbol: 'fmt' };
  return {
    'looks around': {
      steps: [
        ['terminal_list_sessions', {}, /shop/],
        ['find_tools', { query: 'rename' }, /rename_symbol/],
        ['call_tool', { name: 'terminal_list_sessions' }, /shop/],
        ['execute', { command: 'echo hello' }, /hello/],
        ['getSelection', {}, /selected/i],
        ['get_editor_state', {}, /notes\.txt unsaved/],
        ['terminal_history', {}, /^No command|^\[terminal "(greet|lint)"/],
        ['find_in_files', { query: 'cents' }, /price\.ts:1/],
        ['run_command', { command: 'noop' }, /./],
        ['lm__shout', { text: 'hey' }, /HEY/],
      ],
    },
    'calls a chat tool that asks': {
      steps: [['lm__deploy', { stage: folder }, /^Deploy \d/]],
      // A real click would take the keyboard itself.
      meanwhile: (window) =>
        window
          .notification(`Deploy to ${folder}?`)
          .getByRole('button', { name: 'Allow', exact: true })
          .dispatchEvent('click'),
    },
    'works in terminals': {
      steps: [
        ['terminal_run', { command: 'echo hello' }, /hello/],
        ['terminal_close', {}, /Closed/],
        ['terminal_create', { name_prefix: 'ask', engine: 'pty' }, /Created/],
        ['terminal_run', { terminal_name: 'ask', command: 'read word', wait: false }, /started/],
        ['terminal_list', {}, /running: read word/],
        ['terminal_send_text', { text: 'yes' }, /Sent/],
        ['terminal_wait', {}, /exit code: 0/],
        ['terminal_read_output', {}, /yes/],
        ['terminal_clear_buffer', {}, /Cleared/],
        ['terminal_close', {}, /Closed/],
        ['terminal_check_pty', {}, /./],
      ],
    },
    'reads code': {
      steps: [
        ['get_diagnostics', { file: broken }, /broken\.ts:2/],
        ['get_diagnostics', { files: [json, css] }, /(broken\.(json|css):1[^]*){2}/],
        ['get_document_symbols', { file: price }, /fmt/],
        ['search_symbols', { query: 'label' }, /cart\.ts/],
        ['get_hover_info', fmt, /cents: number/],
        ['get_definition', { file: cart, line: 4, column: 10 }, /price\.ts:1/],
        ['get_references', fmt, /cart\.ts:4/],
        ['get_call_hierarchy', fmt, /label/],
      ],
    },
    'edits code': {
      steps: [
        ['rename_symbol', { ...fmt, new_name: 'format' }, /cart\.ts/],
        [
          'code_actions',
          { file: broken, line: 2, column: 3, apply: 'Add async modifier to containing function' },
          /broken\.ts/,
        ],
        ['organize_imports', { file: messy }, /messy\.ts/],
        ['fix_all', { file: cart }, /cart\.ts/],
        ['move_file', { from: broken, to: `${folder}/later.ts` }, /later\.ts/],
      ],
    },
    'formats a file': {
      steps: [['format_document', { file: messy }, /messy\.ts/]],
    },
    'shows a search': {
      steps: [['find_in_files', { query: 'cents', show: true }, /price\.ts:1/]],
    },
    proposes: {
      steps: [
        ['openDiff', { filePath: price, newContent: 'export {};\n' }, /Waiting/],
        ['closeDiff', {}, /Closed the diff/],
      ],
    },
    debugs: {
      steps: [
        ['debug_breakpoints', { action: 'add', file: program, line: 3 }, /sum\.js:3/],
        ['debug_start', { file: program }, /sum\.js:3/],
        ['debug_control', { action: 'continue' }, /item = 2/],
        ['debug_control', { action: 'next' }, /sum\.js:/],
        ['debug_state', {}, /total = 3/],
        ['debug_console_output', {}, /./],
        ['debug_stop', { clear_breakpoints: true }, /./],
      ],
      options: { mayAdd: ['tabs'] },
    },
    'traces a program': {
      steps: [['debug_trace', { file: program, at: [`${program}:3`] }, /item = 3/]],
    },
    'works in a notebook': {
      steps: [
        ['notebook_read', { file: notebook }, /a = 1/],
        ['notebook_edit', { file: notebook, action: 'replace', cell: 1, source: 'a' }, /saved/],
        ['notebook_run', { file: notebook }, /^Error: .*has no kernel/],
      ],
      options: { mayAdd: ['tabs'], pauseAfterMs },
      prepare: (window) =>
        window.run(
          async (vscode, file) => {
            const opened = await vscode.workspace.openNotebookDocument(vscode.Uri.file(file));
            const edit = new vscode.WorkspaceEdit();
            edit.insert(opened.cellAt(1).document.uri, new vscode.Position(0, 0), 'unsaved ');
            await vscode.workspace.applyEdit(edit);
          },
          path.join(window.folder, notebook),
        ),
      check: (window) =>
        assert.equal(
          fs.readFileSync(path.join(window.folder, notebook), 'utf8'),
          notebookWith('a'),
        ),
    },
    'runs a task and tests': {
      steps: [
        ['run_task', { name: 'greet' }, /hello/],
        ['run_task', { name: 'lint' }, /a\.js:1:1 error: bad/],
        ['run_tests', { file: 'test/one.spec.js' }, /1 passed/],
      ],
      options: { pauseAfterMs },
    },
    'shows a file': {
      steps: [['open_file', { file: cart, line: 4 }, /cart\.ts/]],
      options: { mayAdd: ['tabs'] },
    },
    'saves their files': {
      steps: [['save_all', {}, /notes\.txt/]],
      options: { maySave: true },
    },
  };
}
