import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../rig/support';
import { AGENTS, playTurn, STOP } from './agents';
import { connectedClients } from './connected-clients';

/** Both files have an old error, and the edit moves the one in its own file. */
const LANGUAGES = {
  TypeScript: {
    files: {
      'tsconfig.json': '{ "compilerOptions": { "strict": true } }',
      'price.ts': 'export function fmt(cents: number) {\n  return cents;\n}\nlongBroken;\n',
      'cart.ts': "import { fmt } from './price';\n\nfmt(250);\nlongBroken;\n",
    },
    file: 'price.ts',
    from: 'export function fmt(cents: number) {',
    to: '// In a currency.\nexport function fmt(cents: number, currency: string) {',
    told: /1 new problem after this edit:\\ncart\.ts:3:1 error Expected 2 arguments/,
  },
  Python: {
    files: {
      'price.py': 'def fmt(cents):\n    return cents\nprint(longBroken)\n',
      'cart.py': 'from price import fmt\n\nfmt(250)\nprint(longBroken)\n',
    },
    file: 'price.py',
    from: 'def fmt(cents):',
    to: '# In a currency.\ndef fmt(cents, currency):',
    told: /1 new problem after this edit:\\ncart\.py:3:1 error Argument missing/,
  },
};

const BREAK = "sed -i 's/cents: number/&, currency: string/' price.ts";
const BROKEN_CALLER = /cart\.ts:3:1 error Expected 2 arguments/g;
const OLD_ERROR = /(error|warning) [^\\]*(\\")?longBroken/;

describe("what a real agent's model is told", function () {
  this.timeout(180_000);
  const clients = connectedClients({
    fixtures: ['pyright'],
    files: { ...LANGUAGES.TypeScript.files, ...LANGUAGES.Python.files },
  });
  const { window, model } = clients;

  /** The files of each turn that this prompt began. */
  const filesOf = async (prompt) =>
    (await clients.turns()).flatMap((turn) => (turn.prompt === prompt ? [turn.files.sort()] : []));

  for (const [name, agent] of Object.entries(AGENTS)) {
    it(`${name} breaks a caller through its shell, is told, and is told once more at its stop`, async () => {
      writeFiles(window.folder, LANGUAGES.TypeScript.files);
      const prompt = `Shell-${name}`;
      const script = [
        ...agent.shell(`${BREAK} && false`),
        STOP,
        ...agent.shell(`echo later > ${prompt}.txt`),
      ];
      const { sent, output } = await playTurn(clients, name, script, { prompt });
      const trail = `${output}\n${sent.at(-1).slice(-3000)}`;

      // Claude Code itself gives its model the reason for a stop twice.
      const times = sent.map((each) => each.match(BROKEN_CALLER)?.length ?? 0);
      const isTold = times.map((count, at) => count > (times[at - 1] ?? 0));
      assert.deepEqual(isTold, [false, true, true, false], trail);
      assert.doesNotMatch(sent.at(-1), OLD_ERROR, trail);
      assert.deepEqual(await filesOf(prompt), [[`${prompt}.txt`, 'price.ts']]);
    });

    if ('subagent' in agent) {
      it(`${name} answers at its stop for what its subagent broke`, async () => {
        writeFiles(window.folder, LANGUAGES.TypeScript.files);
        const prompt = `Subagent-${name}`;
        const script = [...agent.subagent('Break it'), ...agent.shell(BREAK), STOP, STOP];
        const { sent, output } = await playTurn(clients, name, script, { prompt });

        assert.deepEqual(
          sent.map((each) => each.search(BROKEN_CALLER) >= 0),
          [false, false, true, false, true],
          `${output}\n${sent.at(-1).slice(-3000)}`,
        );
        assert.deepEqual(await filesOf(prompt), [['price.ts']]);
      });
    }

    for (const [language, { files, file, from, to, told }] of Object.entries(LANGUAGES)) {
      it(`${name} calls our tool, and hears of the ${language} caller that its edit broke`, async () => {
        writeFiles(window.folder, files);
        const prompt = `${language}-${name}`;
        const edited = path.join(window.folder, file);
        const script = [
          ...agent.ours('execute', { command: `echo ran-$((6 * 7)) | tee ${prompt}.txt` }),
          ...agent.edit(edited, from, to),
        ];
        const { sent, output } = await playTurn(clients, name, script, { prompt });
        const afterEdit = sent[script.length];
        const trail = `${output}\n${sent.at(-1).slice(-3000)}`;

        assert.ok(fs.readFileSync(edited, 'utf8').includes(to), trail);
        assert.match(afterEdit, /ran-42\\n\[exit code: 0\]/, trail);
        assert.match(afterEdit, told, trail);
        assert.doesNotMatch(afterEdit, OLD_ERROR, trail);
        assert.deepEqual(await filesOf(prompt), [[`${prompt}.txt`, file]]);
      });
    }
  }

  it('Claude Code offers the language tools at once, and defers the rest', async () => {
    await playTurn(clients, 'claude', []);
    assert.equal(model.requests.length, 1);
    const [first] = model.requests;
    const offered = first.tools.filter((tool) => !tool.defer_loading).map(({ name }) => name);
    for (const name of ['get_diagnostics', 'get_references', 'rename_symbol'])
      assert.ok(offered.includes(`mcp__vscode-mcp__${name}`), String(offered));
    assert.ok(!offered.includes('mcp__vscode-mcp__terminal_close'));
    assert.match(JSON.stringify(first), /After an edit/);
  });
});
