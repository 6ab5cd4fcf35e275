import fc from 'fast-check';
import { parse as parseJson } from 'jsonc-parser';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { ClientConfig, CLIENTS } from '../../../core/src/cli/connect';
import { StateFolder } from '../../../core/src/state/state-folder';
import { assertMode, posixOnly } from '../../rig/platform';
import { scratch, writeFiles } from '../../rig/support';

const LAUNCHER = '/state/bin/vscode-mcp';

function configOf(name, content?, state = '/state') {
  const place = { home: scratch(), env: {}, platform: 'linux' as const };
  // As that platform spells it, wherever the test runs.
  const folder = Object.assign(new StateFolder(state), { pathOf: (file) => `${state}/${file}` });
  const config = new ClientConfig(CLIENTS[name], folder, place);
  if (content !== undefined)
    writeFiles(place.home, { [path.relative(place.home, config.file)]: content });
  return config;
}

const read = ({ file }) => fs.readFileSync(file, 'utf8');

/** The text after a write, which a second write must leave alone. */
async function written(name, content, state?) {
  const config = configOf(name, content, state);
  assert.equal(await config.write(), true);
  const { ino } = fs.statSync(config.file);
  assert.equal(await config.write(), false);
  assert.equal(fs.statSync(config.file).ino, ino);
  return read(config);
}

async function assertRefused(name, content, why) {
  const config = configOf(name, content);
  await assert.rejects(config.write(), ({ message }) => {
    assert.match(message, why);
    assert.ok(message.startsWith(config.file) && !message.includes('SECRET'), message);
    return true;
  });
  assert.deepEqual(fs.readFileSync(config.file), Buffer.from(content));
  assert.deepEqual(fs.readdirSync(path.dirname(config.file)), [path.basename(config.file)]);
}

describe("editing a client's JSON", () => {
  const entry = { type: 'stdio', command: LAUNCHER, args: ['bridge'] };
  const entryIn = (text) => JSON.parse(JSON.stringify(parseJson(text).mcpServers['vscode-mcp']));

  it('only adds lines, in the indentation and line ends of the file, after its BOM', async () => {
    const before = [
      '\uFEFF// top',
      '{',
      '\t"id": 12345678901234567890123,',
      '\t"mcpServers": {',
      '\t\t/* mine */',
      '\t\t"other": { "command": "é" }, // last',
      '\t},',
      '}',
      '',
    ];
    const ours = [
      '"vscode-mcp": {',
      '\t"type": "stdio",',
      `\t"command": "${LAUNCHER}",`,
      '\t"args": [',
      '\t\t"bridge"',
      '\t]',
      '},',
    ];
    assert.deepEqual(
      (await written('cursor', before.join('\r\n'))).split('\r\n'),
      before.toSpliced(4, 0, ...ours.map((line) => `\t\t${line}`)),
    );
  });

  for (const text of [
    '',
    ' \n',
    '// note',
    '{}',
    '{ // note\n}',
    '{"mcpServers":{/* note */}}',
    '{"a":1} // note',
  ]) {
    it(`adds to ${JSON.stringify(text)}`, async () => {
      const after = await written('cursor', text);
      assert.deepEqual(entryIn(after), entry);
      assert.equal(after.includes('note'), text.includes('note'));
    });
  }

  it("updates an old entry, and keeps the person's fields, comments and longer timeout", async () => {
    const after = await written(
      'gemini',
      `{ "mcpServers": { "vscode-mcp": {
      "command": "npx", // one
      "args": [ // two
        "vscode-mcp", "bridge" /* three */ ],
      "trust": true, "timeout": 99999999 } } }`,
    );
    assert.deepEqual(entryIn(after), {
      command: LAUNCHER,
      args: ['bridge'],
      trust: true,
      timeout: 99999999,
    });
    assert.deepEqual(after.match(/one|two|three/g), ['one', 'two', 'three']);
  });

  for (const [what, content, why] of [
    ['a syntax error', '{\n  "key": "SECRET" "b": 1 }', /line 2, column 19/],
    ['a cut file', '{"key": "SECRET', /line 1/],
    ['two documents', '{}{}', /line 1, column 3/],
    ['an array', '[]', /it is not an object/],
    ['null', 'null', /it is not an object/],
    ['a list of servers', '{"mcpServers":[]}', /"mcpServers" is not an object/],
    ['a repeated section', '{"mcpServers":{},"mcpServers":{}}', /cannot be edited safely/],
    ['UTF-16', Buffer.from('\uFEFF{}', 'utf16le'), /not UTF-8/],
    [
      'an entry with a URL',
      '{"mcpServers":{"vscode-mcp":{"url":"http://localhost:27681/SECRET"}}}',
      /is a URL/,
    ],
  ]) {
    it(`refuses ${what}`, () => assertRefused('cursor', content, why));
  }

  it('keeps any other data', () =>
    fc.assert(
      fc.asyncProperty(
        fc.dictionary(fc.string(), fc.jsonValue()),
        fc.constantFrom('', '\t', '    '),
        async (data, indent) => {
          const before = JSON.stringify({ data, mcpServers: { other: data } }, null, indent);
          const expected = JSON.parse(before);
          expected.mcpServers['vscode-mcp'] = entry;
          assert.deepEqual(JSON.parse(await written('cursor', before)), expected);
        },
      ),
      { seed: 1, numRuns: 40 },
    ));
});

describe("editing Codex's TOML", () => {
  const FIELDS = `command = "${LAUNCHER}"
args = ["bridge"]
env_vars = ["VSMCP_SESSION_ID", "VSMCP_PORT"]
tool_timeout_sec = 86400
`;
  const TABLE = `[mcp_servers.vscode-mcp]\n${FIELDS}`;

  for (const [what, before] of Object.entries({
    'other tables':
      '# mine\nbig = 9223372036854775807\nat = 2020-01-01\n[mcp_servers.other] # it\ncommand = "x"\n[[list]]\n[[list]]\n',
    'inline and dotted servers': '[mcp_servers]\na = { command = "x" }\nb.command = "y"\n',
    'a sub-table of ours': '[mcp_servers.vscode-mcp.env]\nA = "1"\n',
    'our header in a string and a comment':
      'a = """\n[mcp_servers.vscode-mcp]\n"""\n# [mcp_servers.vscode-mcp]\n',
    'a longer name': '[mcp_servers.vscode-mcp-old]\ncommand = "x"\n',
  })) {
    it(`appends after ${what}`, async () =>
      assert.equal(await written('codex', before), `${before}\n${TABLE}`));
  }

  it('keeps a BOM and CRLF, and ends an unfinished last line', async () => {
    assert.equal(
      await written('codex', '\uFEFFa = 1\r\nb = 2'),
      `\uFEFFa = 1\nb = 2\n\n${TABLE}`.replaceAll('\n', '\r\n'),
    );
  });

  it("updates our table in place, and keeps the person's fields, variables and comments", async () => {
    const rest = 'grid = [\n  [1],\n]\n\n[mcp_servers.vscode-mcp.env]\ntool_timeout_sec = "1"\n';
    const before = `[ mcp_servers."vscode-mcp" ] # ours
  "command" = 'a#b' # one
args = [ # two
  "#", "vscode-mcp", "bridge", """
#""", # three
]
env_vars = ["MINE", "VSMCP_PORT"]
${rest}`;
    assert.equal(
      await written('codex', before),
      `[ mcp_servers."vscode-mcp" ] # ours
  command = "${LAUNCHER}" # one
# two
args = ["bridge"] # three
env_vars = ["MINE", "VSMCP_PORT", "VSMCP_SESSION_ID"]
${rest.replace('\n\n', '\ntool_timeout_sec = 86400\n\n')}`,
    );
  });

  for (const [what, content, why] of [
    ['a syntax error', 'key = "SECRET"\nb = \n', /at line 2, column \d/],
    ['an array of tables', '[[mcp_servers]]\n', /is not an object/],
    [
      'an entry with a URL',
      '[mcp_servers.vscode-mcp]\nurl = "http://127.0.0.1:27681/SECRET"\n',
      /is a URL/,
    ],
  ]) {
    it(`refuses ${what}`, () => assertRefused('codex', content, why));
  }

  it('writes any path so that it reads back', () =>
    fc.assert(
      fc.asyncProperty(
        fc.string({ unit: fc.constantFrom(...'a "\'\\#$\t\né😀') }),
        async (name) => {
          const text = await written(
            'codex',
            '[mcp_servers.vscode-mcp]\ncommand = "vscode-mcp bridge"\n',
            `/a${name}`,
          );
          assert.equal(
            parseToml(text).mcp_servers['vscode-mcp'].command,
            `/a${name}/bin/vscode-mcp`,
          );
        },
      ),
      { seed: 1, numRuns: 40 },
    ));
});

describe("replacing a client's file", () => {
  it('makes a new one private', async () => {
    const config = configOf('gemini');
    await config.write();
    assertMode(config.file, 0o600);
    assert.equal(read(config), config.snippet());
  });

  posixOnly(() => {
    it('keeps the mode and the owner, and never shows a reader half a file', async () => {
      const config = configOf('claude', '{}');
      fs.chmodSync(config.file, 0o664);
      if (process.getuid() === 0) fs.chownSync(config.file, 1234, 1234);
      const access = () => (({ mode, uid, gid }) => [mode, uid, gid])(fs.statSync(config.file));
      const before = access();
      const reader = fs.openSync(config.file, 'r');
      await config.write();
      assert.equal(fs.readFileSync(reader, 'utf8'), '{}');
      fs.closeSync(reader);
      assert.deepEqual(access(), before);
      assert.deepEqual(fs.readdirSync(path.dirname(config.file)), ['.claude.json']);
    });
  });

  for (const files of [{ 'dotfiles/claude.json': '{}\n' }, {}]) {
    it(`writes through a link whose target ${Object.keys(files).length ? 'exists' : 'is missing'}`, async () => {
      const config = configOf('claude');
      writeFiles(path.dirname(config.file), files);
      fs.symlinkSync('dotfiles/claude.json', config.file);
      await config.write();
      assert.equal(fs.readlinkSync(config.file), path.normalize('dotfiles/claude.json'));
      assert.equal(read(config), config.snippet());
    });
  }

  it('refuses a folder and a loop of links', async () => {
    const [folder, loop] = [configOf('claude'), configOf('claude')];
    fs.mkdirSync(folder.file);
    fs.symlinkSync(loop.file, loop.file);
    await assert.rejects(folder.write(), /left as it is: EISDIR/);
    await assert.rejects(loop.write(), /left as it is: ELOOP/);
  });
});
