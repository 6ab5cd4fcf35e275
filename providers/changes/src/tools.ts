// The ways in for hooks and the command line. No agent is shown them.
import type { CallContext, Tool } from '@vscode-mcp/api';
import { AGENT_EVENT, codedError, defineTool, inert, LIST_TURNS, realPath } from '@vscode-mcp/base';
import { textResult, UNDO_TURN, type AgentEvent, type TurnFacts } from '@vscode-mcp/base';
import type { AgentEvents } from './log/agent-events';
import { placesAt } from './log/places';
import { pathOf, turnState, type Turn } from './store/turn';
import type { Turns } from './store/turns';
import { titleOf } from './summary';
import { wholeTurn } from './undo/choices';
import { Refused, type Reviewer } from './undo/reviewer';

const TEXT = { type: 'string' };
const FLAG = { type: 'boolean' };

export function createTools(events: AgentEvents, turns: Turns, reviewer: Reviewer): Tool[] {
  const turnsOf = ({ client, folders }: CallContext): Turn[] => {
    const roots = placesAt(client.directory, folders).map(({ root }) => realPath(root));
    return turns.refresh().all.filter(({ root }) => roots.includes(realPath(root)));
  };
  return [
    defineTool<AgentEvent>({
      name: AGENT_EVENT,
      description: "Hears that an agent's turn or tool begins or ends.",
      effect: 'read',
      internal: true,
      headless: true,
      input: {
        type: 'object',
        required: ['moment', 'session', 'directory', 'timeout_ms'],
        properties: {
          moment: { enum: ['turn_begins', 'tool_starts', 'tool_ends', 'turn_ends'] },
          ...{ session: TEXT, directory: TEXT, prompt: TEXT, tool: TEXT, call: TEXT },
          ...{
            files: { type: 'array', items: TEXT },
            hasFailed: FLAG,
            isRepeat: FLAG,
            isBackground: FLAG,
          },
          timeout_ms: { type: 'number' },
        },
      },
      run: (event, call) => events.onHook(event, call),
    }),
    defineTool({
      name: LIST_TURNS,
      description: 'Lists the turns that changed files in this checkout, newest first.',
      effect: 'read',
      internal: true,
      headless: true,
      run: (_input, call) => ({
        ...textResult(''),
        _meta: { 'vscode-mcp/turns': turnsOf(call).map(factsOf) },
      }),
    }),
    defineTool<{ id?: string; redo?: boolean }, Turn>({
      name: UNDO_TURN,
      description: 'Takes a turn back, or restores what was taken back.',
      effect: 'write',
      internal: true,
      input: { type: 'object', properties: { id: TEXT, redo: FLAG } },
      prepare({ id, redo }, context) {
        const isDue = (turn: Turn): boolean => wholeTurn()(turn, redo ? 'redo' : 'undo').length > 0;
        const stands = (turn: Turn): boolean =>
          redo ? isDue(turn) : turn.files.length > 0 && turnState(turn) !== 'undone';
        const turn = turnsOf(context).find((it) => (id === undefined ? stands(it) : it.id === id));
        if (!turn || (turn.files.length > 0 && !stands(turn)))
          throw new Error(whyNot(id, turn, redo));
        const { rewrites } = reviewer.plan(turn, wholeTurn(), redo ? 'redo' : 'undo');
        const summary = `${redo ? 'Restore' : 'Undo'} the turn "${titleOf(turn)}" of ${turn.client}`;
        return { plan: turn, summary, writes: rewrites.map(({ file }) => file) };
      },
      async run({ redo }, call, turn) {
        await call.confirmWrites(turn.files.map((file) => pathOf(turn, file)));
        try {
          const { edits, message } = await reviewer.rewrite(
            turn,
            wholeTurn(),
            redo ? 'redo' : 'undo',
          );
          call.reportEdits(edits);
          const back =
            edits.length > 0 &&
            `To take this back, run: vscode-mcp ${redo ? 'undo' : 'redo'} ${turn.id}`;
          return [message, back].filter(Boolean).join('\n');
        } catch (error) {
          if (!(error instanceof Refused)) throw error;
          const advice =
            'In the editor, Undo Turn can show the differences, or undo the other files.';
          const text = [
            'Nothing was changed.',
            ...error.obstacles.map((it) => `${inert(it.path, 1000)}: ${it.why}`),
            advice,
          ];
          return codedError('refused', text.join('\n'));
        }
      },
    }),
  ];
}

function whyNot(id: string | undefined, turn: Turn | undefined, redo = false): string {
  const advice = '"vscode-mcp changes" lists the turns.';
  if (turn)
    return `${redo ? 'Nothing of that turn is undone' : 'That turn is undone already'}. ${advice}`;
  if (id !== undefined) return `This checkout has no turn "${inert(id)}". ${advice}`;
  return `This checkout has no turn to ${redo ? 'restore' : 'undo'}. ${advice}`;
}

function factsOf(turn: Turn): TurnFacts {
  const { id, time, client, prompt = '', files, unkept } = turn;
  const paths = [...files, ...unkept.filter(({ isMinor }) => !isMinor)].map((it) => it.path);
  return {
    id,
    time,
    client,
    prompt,
    files: paths.sort(),
    state: turnState(turn),
    notKept: unkept.map((it) => it.path),
  };
}
