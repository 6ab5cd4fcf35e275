import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { shell, tasksFile } from '../editor/run/project';
import { scratch } from '../rig/support';
import { seededRandom } from './random';

export const PROJECT = {
  'broken.json': '{ "a": }',
  'note.txt': 'needle\n',
  'typed.txt': '',
  'sums.ipynb': JSON.stringify({
    cells: [{ cell_type: 'code', metadata: {}, outputs: [], source: 'a = 1' }],
    metadata: {},
    nbformat: 4,
    nbformat_minor: 4,
  }),
  ...tasksFile([shell('greet', 'echo hello')]),
  'test/one.spec.js': "it('passes', () => {});\n",
  'main.js': `const [journal, tag] = process.argv.slice(2);
require('node:fs').appendFileSync(journal, tag + ' ' + process.cwd() + '\\n');
console.log(tag);
`,
};

const CALL_LIMIT_MS = 90_000;
/** What a call may say in place of its answer, when a fault hits it. */
const CLEAR_ERROR =
  /may have run|Nothing ran|was not run|No open window|No editor window|disabledTools|Unknown tool|has no tool|closed|exited|restart|not running|ended|stopped/i;
const SOCKET_ERROR = /fetch failed|terminated|Connection closed|Not connected|aborted/;

/** Each gives a tool, its input, and what its answer must hold. `mark` notes where it ran. */
const CALLS = [
  ({ mark }) => ['execute', { command: mark }, '[exit code: 0]'],
  ({ mark, tag }) => [
    'execute',
    { command: `${mark}; sleep 0.3; seq 30000; echo ${tag}` },
    `${tag}\n[exit code: 0]`,
  ],
  ({ mark, tag }) => [
    'terminal_run',
    { command: `${mark}; echo ${tag}` },
    `${tag}\n[exit code: 0]`,
  ],
  ({ tag }) => ['mcp__all__echo', { message: tag }, tag],
  () => ['mcp__all__trigger-long-running-operation', { duration: 0.5, steps: 2 }, 'completed'],
  () => [
    'get_diagnostics',
    { file: 'broken.json' },
    /broken.json:1:\d+ error|\[may be stale|\[not analysed/,
  ],
  () => ['get_diagnostics', { file: 'main.js', affected: true }, /\[checked|\[not analysed/],
  () => ['move_file', { from: 'note.txt', to: 'moved.txt', dry_run: true }, 'moved.txt'],
  () => ['find_in_files', { query: 'needle' }, 'note.txt'],
  () => ['get_references', { file: 'main.js', line: 1, column: 8 }, 'main.js:2:'],
  () => ['getSelection', {}, 'Nothing is selected'],
  ({ tag }) => ['openDiff', { filePath: tag, newContent: tag }, 'Not accepted'],
  () => ['debug_breakpoints', { action: 'list' }, 'No breakpoints'],
  () => ['get_editor_state', {}, /problems/i],
  () => ['terminal_history', {}, /^No command|^\[terminal "greet"/],
  () => ['notebook_read', { file: 'sums.ipynb' }, 'a = 1'],
  ({ tag }) => ['call_tool', { name: 'lm__shout', arguments: { text: tag } }, tag.toUpperCase()],
];

/** Each takes a core for up to a second, so they are chosen far less often. */
const HEAVY_CALLS = [
  ...['debug_start', 'debug_trace'].map((tool) => ({ journal, tag }) => [
    tool,
    { config: { type: 'node', name: tag, program: 'main.js', args: [journal, tag] } },
    `${tag}\n`,
  ]),
  () => ['run_task', { name: 'greet' }, /hello\n\[exit code: 0|\[stopped|\[incomplete/],
  () => ['run_tests', { file: 'test/one.spec.js' }, '1 passed, 0 failed'],
];

/** Eight clients, half at the hub and half through bridges, and half in each revision, that cancel and drop as they go. */
export class Callers {
  readonly problems = [];
  private readonly journal = path.join(scratch({ journal: '' }), 'journal');
  private readonly sentTo = new Map();
  private readonly randoms;
  private isRunning = false;

  constructor(
    private readonly world,
    seed,
  ) {
    this.randoms = Array.from({ length: 8 }, (_, at) => seededRandom(`${seed} client ${at}`));
  }

  /** Makes each kind of call in each window, which must answer. The editor loads much at first use. */
  async warmUp() {
    for (const window of this.world.windows) {
      const agent = await window.connect();
      for (const kind of [...CALLS, ...HEAVY_CALLS]) {
        const outcome = await this.call(agent, window, kind);
        if (outcome !== 'answered') this.problems.push(`With no fault, ${kind}: ${outcome}`);
      }
      await agent.transport.terminateSession();
      await window.disconnectAgents();
    }
  }

  run() {
    this.isRunning = true;
    return Promise.all(this.randoms.map((random, at) => this.keepCalling(random, at)));
  }

  async stop(calling) {
    this.isRunning = false;
    await calling;
  }

  checkJournal() {
    const seen = new Set();
    for (const [tag, folder] of fs
      .readFileSync(this.journal, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' '))) {
      if (seen.has(tag)) this.problems.push(`${tag} ran twice`);
      if (this.sentTo.get(tag) !== folder) this.problems.push(`${tag} ran in ${folder}`);
      seen.add(tag);
    }
  }

  private async keepCalling(random, at) {
    let agent;
    while (this.isRunning) {
      await sleep(random.below(600));
      agent ??= await this.connect(at).catch(() => undefined);
      if (agent) await this.callOnce(agent, random);
      if (!agent?.client.transport) agent = undefined;
    }
    await agent?.transport.terminateSession?.();
    await agent?.close();
  }

  private async connect(at) {
    const { doors } = this.world.editor;
    const options = { isStateless: at >= 4 };
    if (at % 2) return doors.bridge(options);
    const agent = await doors.hubAgent(options);
    // The revision resumes no stream, and the SDK leaves it to its user to give up on a broken one.
    if (options.isStateless)
      agent.client.onerror = ({ message }) => /stream disconnected/.test(message) && agent.close();
    return agent;
  }

  private async callOnce(agent, random) {
    const window = random.pick(this.world.windows);
    const kind = random.pick(random.below(30) === 0 ? HEAVY_CALLS : CALLS);
    const fate = random.pick([...Array(3).fill('cancelled'), 'dropped', ...Array(36).fill('left')]);
    const cancel = new AbortController();
    const session_id = random.pick([window.record.sessionId, window.folder]);
    const interrupting =
      fate === 'left' ||
      sleep(random.below(100)).then(() => (fate === 'dropped' ? agent.close() : cancel.abort()));

    const ending = await this.call(agent, window, kind, { session_id, signal: cancel.signal });
    await interrupting;
    const outcome = ending === 'no answer' ? `${fate}, no answer` : ending;
    this.world.tally[outcome] = (this.world.tally[outcome] ?? 0) + 1;
  }

  private call(agent, { folder }, kind, { session_id = undefined, signal = undefined } = {}) {
    const { journal } = this;
    const tag = `call-${this.sentTo.size}.`;
    this.sentTo.set(tag, folder);
    const [tool, input, expected] = kind({
      tag,
      journal,
      mark: `echo "${tag} $PWD" >> ${journal}`,
    });
    // A diff reports progress once it shows, and would then wait for the person.
    const onprogress = () =>
      tool === 'openDiff' && agent.call('closeDiff', { session_id }).catch(() => {});
    const options = { signal, timeout: CALL_LIMIT_MS, onprogress };
    // Until a lost page is known to be lost, two windows have its folder.
    const isDoubled = () => this.world.doubled === folder;
    const wasDoubled = isDoubled();

    return agent.call(tool, { ...input, session_id }, options).then(
      ({ text, isError }) => {
        if (!isError && (expected.test?.(text) ?? text.includes(expected))) return 'answered';
        if (isError && /is ambiguous/.test(text) && (wasDoubled || isDoubled())) return 'ambiguous';
        // A terminal that is closed under a command ends it with an ordinary result.
        const isClear = (isError || tool === 'terminal_run') && CLEAR_ERROR.test(text);
        return isClear ? 'clear error' : this.problem(agent, tool, text);
      },
      ({ message }) =>
        SOCKET_ERROR.test(message) || /has closed/.test(message)
          ? 'no answer'
          : this.problem(agent, tool, message),
    );
  }

  private problem({ options, transport }, tool, text) {
    const client = `${options.isStateless ? '2026' : '2025'}, ${transport.constructor.name}`;
    this.problems.push(`${tool} (${client}): ${text.slice(0, 300)}`);
    console.log(this.problems.at(-1));
    return 'wrong';
  }
}
