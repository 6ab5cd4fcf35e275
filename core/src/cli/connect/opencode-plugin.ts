// opencode has no hooks that are commands, so it gets a plugin that runs ours with Claude Code's events.
import type { StateFolder } from '../../state/state-folder';
import { READS } from '../hook/tool-names';
import { launcherInHome } from './home-form';
import { HOOK_TIMEOUT_S } from './hook-entries';
import { launcherCommand } from './launcher';

export const PLUGIN_HEADER =
  '// Written by "vscode-mcp connect". "vscode-mcp disconnect opencode" removes it.';

const MESSENGER = String.raw`
/** about(id) gives a session's parent and directory. Each method gives the text for the model, or ''. */
function messenger(about) {
  async function send(hook_event_name, id, fields) {
    try {
      const own = await about(id);
      let session_id = id;
      for (let at = own; at.parentID; at = await about(session_id)) session_id = at.parentID;
      const agent_id = own.parentID && id;
      const input = { hook_event_name, session_id, agent_id, cwd: own.directory, ...fields };
      const output = await new Promise((resolve) => {
        const child = execFile(COMMAND, ARGS, OPTIONS, (_error, stdout) => resolve(stdout));
        child.stdin.on('error', () => {}).end(JSON.stringify(input));
      });
      const answer = JSON.parse(output || '{}');
      return answer.reason ?? answer.hookSpecificOutput?.additionalContext ?? '';
    } catch {
      return '';
    }
  }
  return {
    prompt: (id, prompt) => send('UserPromptSubmit', id, { prompt }),
    tool: async (event, id, tool_name, tool_use_id, tool_input) =>
      READS.test(tool_name) ? '' : send(event, id, { tool_name, tool_use_id, tool_input }),
    stop: (id, stop_hook_active) => send('Stop', id, { stop_hook_active }),
  };
}

const joined = (...texts) => texts.filter(Boolean).join('\n\n');
const withText = (content = [], text) =>
  typeof content === 'string' ? joined(content, text) : [...content, { type: 'text', text }];
`;

const VERSION_2 = String.raw`
/** For opencode 2. */
async function setup({ session, tool, location }) {
  const tell = messenger(async (sessionID) => {
    const found = await session.get({ sessionID });
    return { parentID: found.parentID, directory: (found.location ?? location).directory };
  });
  // "execute" runs a script. The tools that it calls have its id, and only its result reaches the model.
  const scripts = new Map();
  const keyOf = (call) => call.sessionID + call.id;

  await session.hook('prompt', async ({ sessionID, prompt }) => {
    const news = await tell.prompt(sessionID, prompt.text);
    if (news) prompt.text = joined(prompt.text, news);
  });
  await tool.hook('execute.before', async (call) => {
    if (call.tool === 'execute') scripts.set(keyOf(call), []);
    else await tell.tool('PreToolUse', call.sessionID, call.tool, call.id, call.input);
  });
  await tool.hook('execute.after', async (call) => {
    const script = scripts.get(keyOf(call));
    const hasFailed = call.status === 'error';
    let news;
    if (call.tool === 'execute') {
      scripts.delete(keyOf(call));
      news = joined(...(script ?? []));
    } else {
      const event = hasFailed ? 'PostToolUseFailure' : 'PostToolUse';
      news = await tell.tool(event, call.sessionID, call.tool, call.id, call.input);
      if (script) return void script.push(news);
    }
    if (news && hasFailed) call.error.message = joined(call.error.message, news);
    else if (news) call.result = { ...call.result, content: withText(call.result.content, news) };
  });
  await session.hook('experimental.idle', async ({ sessionID }) => {
    const text = await tell.stop(sessionID);
    if (text) await session.synthetic({ sessionID, text }).catch(() => {});
  });
}
`;

const VERSION_1 = String.raw`
/** For opencode 1. */
async function server({ client, directory }) {
  const tell = messenger(async (id) => ({
    directory,
    ...(await client.session.get({ path: { id } })).data,
  }));
  // By session: who answers in it, whether it was interrupted, and news that no result has carried yet.
  const turns = new Map();
  const turnOf = (id) => turns.get(id) ?? turns.set(id, {}).get(id);

  return {
    'chat.message': async ({ sessionID }, { message: { agent, model }, parts }) => {
      turns.set(sessionID, { agent, model });
      const part = parts.find(({ type, synthetic }) => type === 'text' && !synthetic);
      const news = part && (await tell.prompt(sessionID, part.text));
      if (news) part.text = joined(part.text, news);
    },
    'tool.execute.before': async ({ sessionID, tool, callID }, { args }) => {
      await turnOf(sessionID).untold;
      await tell.tool('PreToolUse', sessionID, tool, callID, args);
    },
    'tool.execute.after': async ({ sessionID, tool, callID, args }, result) => {
      const { untold } = turnOf(sessionID);
      turnOf(sessionID).untold = undefined;
      const news = joined(await untold, await tell.tool('PostToolUse', sessionID, tool, callID, args));
      if (!news || !result) return;
      // An MCP tool's result has content in place of output.
      if (result.content) result.content.push({ type: 'text', text: news });
      else result.output = joined(result.output, news);
    },
    event: async ({ event: { type, properties } }) => {
      const { part, sessionID: id = part?.sessionID } = properties ?? {};
      if (type === 'session.error' && id) turnOf(id).isInterrupted = true;
      // A tool that throws gets no hook after it.
      if (type === 'message.part.updated' && part.type === 'tool' && part.state.status === 'error') {
        const told = tell.tool('PostToolUseFailure', id, part.tool, part.callID, part.state.input);
        turnOf(id).untold = Promise.all([turnOf(id).untold, told]).then((all) => joined(...all));
      }
      if (type !== 'session.idle' || !turns.has(id)) return;
      const { agent, model, isInterrupted, untold } = turns.get(id);
      turns.delete(id);
      await untold;
      const text = await tell.stop(id, isInterrupted);
      const body = { agent, model, parts: [{ type: 'text', text }] };
      if (text) await client.session.promptAsync({ path: { id }, body }).catch(() => {});
    },
  };
}
`;

export function opencodePlugin(
  state: StateFolder,
  platform: NodeJS.Platform,
  inHome: boolean,
): string {
  const words = ['hook', 'opencode'];
  const { command, args } = inHome
    ? launcherInHome(words)
    : launcherCommand(state, words, platform);
  return `${PLUGIN_HEADER}
import { execFile } from 'node:child_process';

const COMMAND = ${JSON.stringify(command)};
const ARGS = ${JSON.stringify(args)};
const OPTIONS = { timeout: ${HOOK_TIMEOUT_S * 1000}, windowsHide: true };
const READS = ${String(READS)};
${MESSENGER}${VERSION_2}${VERSION_1}
export default { id: 'vscode-mcp', setup, server };
`;
}
