import { withSlashes } from '@vscode-mcp/base';
import fc from 'fast-check';
import { parse } from 'jsonc-parser';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { CLIENTS, Connection } from '../../../core/src/cli/connect';
import { hookCommand } from '../../../core/src/cli/connect/hook-entries';
import { json } from '../../../core/src/cli/connect/json-format';
import { StateFolder } from '../../../core/src/state/state-folder';
import { scratch, writeFiles } from '../../rig/support';

const THEIR_HOOKS = (before, after) => `{
\t// mine
\t"model": "x",
\t"hooks": {
\t\t// before
\t\t"${before}": [],
\t\t"${after}": [
\t\t\t{
\t\t\t\t"matcher": "Edit",
\t\t\t\t"hooks": [{ "type": "command", "command": "prettier" }]
\t\t\t} // format
\t\t]
\t}
}
`;

const THEIRS = {
  '.claude.json': '{\r\n  "mcpServers": {},\r\n  "theme": "dark"\r\n}\r\n',
  '.claude/settings.json': THEIR_HOOKS('PreToolUse', 'PostToolUse'),
  '.codex/config.toml': 'model = "x" # mine\n\n[mcp_servers.other]\ncommand = "x"\n',
  '.codex/hooks.json': THEIR_HOOKS('Stop', 'PostToolUse'),
  '.gemini/settings.json': `\uFEFF${THEIR_HOOKS('BeforeTool', 'AfterTool')}`,
  '.config/opencode/opencode.jsonc': '{\n  "mcp": {\n    // mine\n    "other": {},\n  },\n}\n',
  '.config/opencode/plugins/mine.js': '',
  '.copilot/hooks/mine.json': '{}\n',
  '.cursor/mcp.json': '{}\n',
  '.cursor/hooks.json':
    '{\n  "version": 1,\n  "hooks": {\n    "stop": [\n      {\n        "command": "say"\n      }\n    ]\n  }\n}\n',
};

function setUp(name, files = {}, { home = scratch(files), state = scratch() } = {}) {
  const place = { home, env: {}, platform: 'linux' as const };
  const connection = new Connection(name, new StateFolder(state), place);
  const connect = async () => [
    await connection.add(connection.entry),
    ...(connection.hooks ? [await connection.add(connection.hooks)] : []),
  ];
  const texts = () =>
    Object.fromEntries(
      fs
        .readdirSync(home, { recursive: true, encoding: 'utf8' })
        .filter((file) => fs.statSync(path.join(home, file)).isFile())
        .map((file) => [withSlashes(file), fs.readFileSync(path.join(home, file), 'utf8')]),
    );
  return { connection, connect, texts, home };
}

describe('connecting and disconnecting', () => {
  for (const name of Object.keys(CLIENTS)) {
    it(`changes ${name}'s files once, and gives back the same bytes`, async () => {
      for (const files of [{}, THEIRS]) {
        const { connection, connect, texts } = setUp(name, files);
        assert.ok((await connect()).every(Boolean));
        const connected = texts();
        assert.ok(!(await connect()).some(Boolean));
        assert.deepEqual(texts(), connected);
        assert.notDeepEqual(await connection.remove(), []);
        assert.deepEqual(texts(), files);
        assert.deepEqual(await connection.remove(), []);
      }
    });
  }

  it('keeps what the person has added since, also beside our hook', async () => {
    const { connection, connect, texts, home } = setUp('gemini');
    await connect();
    const file = '.gemini/settings.json';
    const settings = JSON.parse(texts()[file]);
    const mine = { type: 'command', command: 'lint' };
    settings.hooks.AfterTool[0].hooks.push(mine);
    settings.mcpServers.other = {};
    writeFiles(home, { [file]: JSON.stringify(settings) });
    await connection.remove();
    assert.deepEqual(JSON.parse(texts()[file]), {
      hooks: { AfterTool: [{ matcher: settings.hooks.AfterTool[0].matcher, hooks: [mine] }] },
      mcpServers: { other: {} },
    });
  });

  it("points hooks at a state folder that has moved, after the person's own", async () => {
    const { connect, home, texts } = setUp('claude', THEIRS);
    await connect();
    const moved = setUp('claude', {}, { home, state: scratch({}, 'moved') });
    assert.equal(await moved.connection.hooks.status(), 'outdated');
    await moved.connect();
    const groups = parse(texts()['.claude/settings.json']).hooks.PostToolUse;
    assert.match(
      groups.map(({ hooks }) => hooks[0].command).join('\n'),
      /^prettier\n.*moved.bin.vscode-mcp.*$/,
    );
  });

  for (const [name, file, events, matcher] of [
    ['claude', '.claude/settings.json', ['PreToolUse', 'PostToolUse'], 'Edit|MultiEdit|Write'],
    ['codex', '.codex/hooks.json', ['PreToolUse', 'PostToolUse'], 'apply_patch'],
    ['gemini', '.gemini/settings.json', ['BeforeTool', 'AfterTool'], '^(write_file|replace)$'],
  ] as const) {
    it(`upgrades or removes the hooks that an earlier version gave ${name}`, async () => {
      const state = scratch();
      const command = hookCommand(path.join(state, 'bin/vscode-mcp'), name, 'sh');
      const ours = { type: 'command', command, timeout: 99 };
      const mine = { type: 'command', command: 'lint' };
      const [start, end] = events;
      const hooks = {
        [start]: [{ matcher, hooks: [ours] }, { hooks: [mine] }],
        [end]: [{ matcher, hooks: [mine, ours] }],
      };
      for (const isUpgraded of [false, true]) {
        const files = { [file]: JSON.stringify({ hooks }) };
        const { connection, connect, texts } = setUp(name, files, { state });
        const now = () => JSON.parse(texts()[file]).hooks;
        assert.equal(await connection.hooks.status(), 'edits only');
        if (isUpgraded) {
          await connect();
          assert.equal(await connection.hooks.status(), 'current');
          const wider = CLIENTS[name].hooks.matcher;
          assert.deepEqual(
            [...now()[start], ...now()[end]].map((group) => group.matcher),
            [wider, undefined, matcher, wider],
          );
          assert.equal(now()[start][0].hooks[0].timeout, 99);
        }
        await connection.remove();
        assert.deepEqual(now(), {
          [start]: [{ hooks: [mine] }],
          [end]: [{ matcher, hooks: [mine] }],
        });
      }
    });
  }

  it("replaces an earlier version's plugin for opencode", async () => {
    const { connection, connect } = setUp('opencode', {
      '.config/opencode/plugins/vscode-mcp.js':
        '// Written by "vscode-mcp connect". "vscode-mcp disconnect opencode" removes it.\nexport const VscodeMcp = 1;',
    });
    assert.equal(await connection.hooks.status(), 'edits only');
    await connect();
    assert.equal(await connection.hooks.status(), 'current');
  });

  it('takes the tables under our entry from TOML, and leaves an entry that is a URL', async () => {
    const ours =
      '[mcp_servers."vscode-mcp"]\ncommand = "vscode-mcp bridge"\n\n[mcp_servers.vscode-mcp.env]\nA = "1"\n';
    const rest = '\n# theirs\n[mcp_servers.vscode-mcp-2]\ncommand = "y"\n';
    const codex = setUp('codex', { '.codex/config.toml': ours + rest });
    await codex.connection.remove();
    assert.deepEqual(codex.texts(), { '.codex/config.toml': rest });

    const files = { '.cursor/mcp.json': '{"mcpServers":{"vscode-mcp":{"url":"u"}}}' };
    const cursor = setUp('cursor', files);
    assert.deepEqual([await cursor.connection.remove(), cursor.texts()], [[], files]);
  });

  it('edits each form that TOML has for a table, and gives it back', async () => {
    const file = '.codex/config.toml';
    const variables = '["MINE", { name = "FAR", source = "remote" }]';
    for (const [before, after] of [
      ['mcp_servers = { a = { command = "a" } } # mine\n'],
      ['mcp_servers.a.command = "a"\n'],
      [
        `[mcp_servers]\nvscode-mcp = { env_vars = ${variables} }\na = {}\n`,
        '[mcp_servers]\na = {}\n',
      ],
      [`mcp_servers."vscode-mcp".env_vars = ${variables}\nb = 1\n[c]\n`, 'b = 1\n[c]\n'],
      [`[mcp_servers]\nvscode-mcp.env_vars = ${variables}\n`, '[mcp_servers]\n'],
      [`[mcp_servers.vscode-mcp]\nenv_vars = ${variables}\n`, ''],
    ]) {
      const { connection, connect, texts } = setUp('codex', { [file]: before });
      await connect();
      const entry = await connection.entry.readEntry();
      assert.deepEqual(connection.entry.changesTo(entry), {}, before);
      assert.equal(JSON.stringify(entry).includes('"remote"'), before.includes('FAR'));
      await connection.remove();
      assert.deepEqual(texts(), { [file]: after ?? before });
    }
  });

  it('leaves hooks that it cannot edit as they are, and says why', async () => {
    for (const [name, file, content, why] of [
      ['claude', '.claude/settings.json', '{ oops', /line 1.*--no-hooks/],
      ['claude', '.claude/settings.json', '{"hooks":[]}', /"hooks" is not an object/],
      ['codex', '.codex/hooks.json', '{"hooks":{"PostToolUse":{}}}', /is not a list/],
      ['opencode', '.config/opencode/plugins/vscode-mcp.js', 'mine', /is not ours/],
      ['copilot', '.copilot/hooks/vscode-mcp.json', '{}', /is not ours/],
    ] as const) {
      const { connect, texts } = setUp(name, { [file]: content });
      await assert.rejects(connect(), why);
      assert.equal(texts()[file], content);
    }
  });

  it('removes a value from JSON of any layout, and no comment', () => {
    const gap = fc.constantFrom('', ' ', '\n', '\r\n  ', ' // c,\n', '/* c */', '\n// c\n');
    const comments = (text) => text.split('c').length;
    const items = fc.array(fc.tuple(gap, gap), { minLength: 1, maxLength: 3 });
    fc.assert(
      fc.property(items, fc.nat(), fc.constantFrom('', ','), (gaps, lot, trailing) => {
        const text = `{${gaps.map(([a, b], n) => `${a}"k${n}": [1]${b}`).join(',')}${trailing}}`;
        const name = `k${lot % gaps.length}`;
        const edited = json.remove(text, [name]);
        const expected = json.parse(text);
        delete expected[name];
        assert.deepEqual([json.parse(edited), comments(edited)], [expected, comments(text)]);
      }),
      { seed: 17, numRuns: 1000 },
    );
  });
});
