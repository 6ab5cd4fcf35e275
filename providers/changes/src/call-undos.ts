import type { CallUndos, Registration } from '@vscode-mcp/api';
import type { Turn } from './store/turn';
import type { Turns } from './store/turns';
import { oneCall } from './undo/choices';
import { Refused, type Reviewer } from './undo/reviewer';

/** Undoing a call to one of our tools is undoing its part of a turn. */
export function callUndos(
  turns: Turns,
  reviewer: Reviewer,
  record: Registration['recordAction'],
): CallUndos {
  const turnsOf = (id: string): Turn[] =>
    turns.all.filter(({ files }) =>
      files.some(({ edits }) => edits.some(({ call }) => call === id)),
    );
  let states: Map<string | undefined, 'undoable' | 'undone'> | undefined;
  turns.onDidChange(() => (states = undefined));
  return {
    onDidChange: turns.onDidChange,
    stateOf(id) {
      const edits = (): Turn['files'][number]['edits'] =>
        turns.all.flatMap(({ files }) => files.flatMap((it) => it.edits));
      states ??= edits().reduce((all, { call, hunks }) => {
        const stands =
          all.get(call) === 'undoable' || hunks.some(({ state }) => state !== 'undone');
        return all.set(call, stands ? 'undoable' : 'undone');
      }, new Map<string | undefined, 'undoable' | 'undone'>());
      return states.get(id);
    },
    async undo(id) {
      // A call can change several folders, and each has a turn of its own.
      const obstacles = turnsOf(id).flatMap(
        (turn) => reviewer.plan(turn, oneCall(id), 'undo').obstacles,
      );
      if (obstacles.length > 0) throw new Refused(obstacles);
      for (const turn of turnsOf(id)) {
        const { message, edits } = await reviewer.rewrite(turn, oneCall(id), 'undo');
        record({ name: 'undo', summary: message, edits });
      }
    },
  };
}
