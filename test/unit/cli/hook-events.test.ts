// The events are as the real clients sent them, or for Cursor and VS Code's chat as their docs and source have them.
import assert from 'node:assert/strict';
import path from 'node:path';
import { senderOf } from '../../../core/src/cli/hook/dialects';
import { hookCallOf } from '../../../core/src/cli/hook/event';

const cwd = path.resolve('/shop');
const TOOL_START = { gemini: 'BeforeTool', cursor: 'preToolUse' };

const heard = (client, hook_event_name, fields = {}) =>
  hookCallOf({ hook_event_name, session_id: 's', conversation_id: 's', cwd, ...fields }, client);
const tool = (client, tool_name, tool_input: unknown = {}, fields = {}) =>
  heard(client, TOOL_START[client] ?? 'PreToolUse', { tool_name, tool_input, ...fields });

describe("a client's hook events", () => {
  it('name the files of an edit tool, and none for any other', () => {
    const patch = '*** Begin Patch\r\n*** Update File: a\r\n*** Move to: b\r\n*** End Patch';
    for (const [client, name, input, files] of [
      ['claude', 'NotebookEdit', { notebook_path: 'a' }, 'a'],
      ['codex', 'apply_patch', { command: patch }, 'a b'],
      ['gemini', 'replace', { file_path: 'a' }, 'a'],
      ['opencode', undefined, { filePath: 'a' }, 'a'],
      ['opencode', 'patch', { patchText: patch }, 'a b'],
      ['copilot', 'Write', { path: 'a', file_text: patch }, 'a'],
      ['copilot', 'Edit', patch, 'a b'],
      ['copilot', 'apply_patch', { input: patch }, 'a b'],
      ['copilot', 'multi_replace_string_in_file', { replacements: [{ filePath: 'a' }] }, 'a'],
      ['cursor', 'Delete', { file_path: 'a' }, 'a'],
      ['claude', 'Bash', { command: patch }],
      ['copilot', 'run_in_terminal', { command: 'make' }],
      ['claude', 'mcp__files__write', { path: 'a' }],
      ['cursor', 'MCP:write', { path: 'a' }],
    ] as const) {
      const expected = files?.split(' ').map((file) => path.join(cwd, file));
      assert.deepEqual(tool(client, name, input).event.files, expected, `${client} ${name}`);
    }
  });

  it('are nothing for a tool that only reads', () => {
    for (const [client, names] of Object.entries({
      claude: 'Read Grep Agent ReadMcpResourceTool',
      codex: 'view_image list_mcp_resources',
      gemini: 'read_many_files list_directory',
      copilot: 'view read_file grep_search list_dir semantic_search get_errors runSubagent',
      cursor: 'Read Task',
    }))
      for (const name of names.split(' ')) assert.equal(tool(client, name), undefined, name);
  });

  it("know our own tools under each client's name, and keep the place of a read", () => {
    for (const [client, prefix] of [
      ['claude', 'mcp__vscode-mcp__'],
      ['claude', 'mcp__plugin_vscode-mcp_vscode-mcp__'],
      ['codex', 'mcp__vscode_mcp__'],
      ['gemini', 'mcp_vscode-mcp_'],
      ['opencode', 'vscode-mcp_'],
      ['copilot', 'vscode-mcp-'],
      ['copilot', 'mcp_vscode-mcp2_'],
      ['cursor', 'MCP:'],
    ]) {
      for (const name of ['rename_symbol', 'get_references']) {
        const { event, ownTool, isRead } = tool(client, prefix + name, {}, { tool_use_id: 'one' });
        assert.match(event.tool, new RegExp(`vscode.*${name}$`));
        assert.deepEqual(
          [ownTool, isRead, event.call, event.directory],
          [name, name === 'get_references', 'one', cwd],
        );
      }
    }
    assert.equal(tool('claude', 'mcp__other__get_and_write').isRead, false);
  });

  it("count a subagent's tools as its session's, and its prompt and stop as nothing", () => {
    const subagent = { session_id: 'child', agent_id: 'child', parent_agent_id: 's' };
    assert.equal(tool('copilot', 'Bash', {}, subagent).event.session, 's');
    for (const name of ['UserPromptSubmit', 'Stop'])
      assert.equal(heard('copilot', name, subagent), undefined);
  });

  it('do not take what we said at a stop for a new prompt', () => {
    for (const [client, stop, begin, field] of [
      ['gemini', 'AfterAgent', 'BeforeAgent', 'reason'],
      ['copilot', 'Stop', 'UserPromptSubmit', 'reason'],
      ['opencode', 'Stop', 'UserPromptSubmit', 'reason'],
      ['cursor', 'stop', 'beforeSubmitPrompt', 'followup_message'],
    ]) {
      const prompt = heard(client, stop).reply('News')[field];
      assert.match(prompt, /\nNews$/);
      assert.equal(heard(client, begin, { prompt }), undefined);
      assert.equal(heard(client, begin, { prompt: 'Go' }).event.prompt, 'Go');
    }
  });

  it("are answered where VS Code's chat and Cursor look", () => {
    const inner = (name) => heard('copilot', name).reply('News')['hookSpecificOutput'];
    assert.equal(inner('PostToolUse').additionalContext, 'News');
    assert.deepEqual([inner('Stop').hookEventName, inner('Stop').decision], ['Stop', 'block']);
    assert.deepEqual(heard('cursor', 'postToolUse').reply('News'), { additional_context: 'News' });
  });

  it('hold up no turn of Cursor that has gone on once, or was stopped', () => {
    const isRepeat = (status, loop_count) =>
      heard('cursor', 'stop', { status, loop_count }).event.isRepeat;
    assert.deepEqual(
      [isRepeat('completed', 0), isRepeat('completed', 1), isRepeat('aborted', 0)],
      [false, true, true],
    );
    const { event } = heard('cursor', 'stop', { cwd: '', workspace_roots: ['/c:/shop'] });
    assert.equal(event.directory, 'c:/shop');
  });

  it("tell who runs Claude Code's hooks", () => {
    const sent = [{}, { cursor_version: '3' }, { timestamp: 't' }, { timestamp: 1, prompt_id: 1 }];
    assert.deepEqual(
      sent.map((input) => senderOf(input, 'claude')),
      ['claude', 'cursor', 'copilot', 'claude'],
    );
    assert.equal(senderOf({ timestamp: 't' }, 'gemini'), 'gemini');
  });
});
