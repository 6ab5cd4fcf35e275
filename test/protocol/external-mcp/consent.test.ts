// The manager with the real core behind it, which is what stores the answers.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { configFile, fixture } from '../../fixtures/external-mcp/servers';
import { tool } from '../../rig/bare-window';
import { siteForEachTest } from '../../rig/site';
import { scratch, until, writeFiles } from '../../rig/support';
import { closeAfterEach, Harness } from './harness';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

describe('stored answers', () => {
  const site = siteForEachTest();
  closeAfterEach();
  const server = fixture('tools=1');
  const save = (folder, ...names) =>
    writeFiles(folder, {
      '.mcp.json': configFile(Object.fromEntries(names.map((name) => [name, server]))),
    });

  async function open(folder) {
    const window = await site().window({
      folders: [folder],
      tools: [tool('write', () => 'ran', { effect: 'write' })],
      settings: { approvalMode: 'ask' },
    });
    const { requestConsent, hasConsent, forgetRefusals } = window.runtime.api.v1.registerProvider(
      { id: 'vscode-mcp.external-mcp' },
      {
        id: 'external-mcp',
        label: 'External Servers',
        provideTools: () => [],
        explainMissing: (name) => harness.manager.explainMissing(name),
      },
    );
    const harness = new Harness(
      {},
      {
        settings: { folders: [{ name: 'project', path: folder }] },
        host: { requestConsent, hasConsent, forgetRefusals },
      },
    );
    const answer = async (choice) =>
      (await until('a question', () => window.questions.shift())).answer(choice);
    return { window, harness, answer, agent: await window.connect() };
  }

  it('keep approved servers running when a new one is refused, also after a reload', async () => {
    const folder = scratch();
    save(folder, 'old');
    const first = await open(folder);
    await first.harness.names(0);
    await until('a question', () => first.window.questions[0]);
    assert.match(
      await first.agent.error('mcp__old__tool_0'),
      /^The MCP server "old" is waiting for the user's consent/,
    );
    await first.answer('granted');
    await first.harness.tool('mcp__old__tool_0');
    save(folder, 'old', 'new');
    await first.answer('never');
    await until('the refusal', () =>
      first.harness.items.some(({ detail }) => /Never Here/.test(detail)),
    );
    assert.deepEqual(await first.harness.names(), ['mcp__old__tool_0']);
    first.window.dispose();

    const { harness, window, agent } = await open(folder);
    assert.deepEqual([await harness.names(), window.questions], [['mcp__old__tool_0'], []]);
    assert.match(await agent.error('mcp__new__tool_0'), /"new" lacks the user's consent/);
    assert.match(await agent.error('mcp__other__tool_0'), /^Unknown tool/);
  });

  it('hold as version 0.1.0 wrote them', async () => {
    const folder = scratch();
    save(folder, 'old');
    const written = {
      kind: 'stdio',
      command: server.command,
      args: server.args,
      env: {},
      cwd: '.',
    };
    const values = JSON.stringify([JSON.stringify([folder, 'old']), folder, written]);
    const stored = {
      version: 1,
      workspace: folder,
      trustedAgents: ['test-agent'],
      consents: {
        'vscode-mcp.external-mcp/external-mcp/servers': {
          answer: 'granted',
          fingerprint: sha256(JSON.stringify([values])),
        },
      },
    };
    writeFiles(site().home, {
      [`workspaces/${sha256(folder).slice(0, 32)}.json`]: JSON.stringify(stored),
    });
    const first = await open(folder);
    assert.deepEqual(await first.harness.names(), ['mcp__old__tool_0']);
    assert.equal(await first.agent.text('write'), 'ran');
    first.window.dispose();

    save(folder, 'old', 'new');
    const { harness, answer } = await open(folder);
    await harness.tool('mcp__old__tool_0');
    await answer('never');
  });
});
