// Every line that anybody writes is different, so each can be followed to the end.
import fc from 'fast-check';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Refused } from '../../../providers/changes/src/undo/reviewer';
import { describeOnPosix } from '../../rig/platform';
import { writeFiles } from '../../rig/support';
import { COMMIT, Desk, INIT, snapshot } from './desk';

const NAMES = ['a', 'b', 'd/c'];
const write = fc.record({
  kind: fc.constantFrom(
    'insert',
    'insert',
    'insert',
    'replace',
    'replace',
    'remove',
    'delete file',
    'move',
  ),
  name: fc.constantFrom(...NAMES),
  at: fc.nat(),
});
const agent = fc.constantFrom('one', 'two');
const step = fc.oneof(
  { weight: 2, arbitrary: fc.record({ is: fc.constant('prompt'), agent }) },
  {
    weight: 5,
    arbitrary: fc.record({
      is: fc.constant('tool'),
      agent,
      write,
      saved: fc.option(write, { freq: 2 }),
    }),
  },
  { weight: 1, arbitrary: fc.record({ is: fc.constant('both tools'), write }) },
  { weight: 2, arbitrary: fc.record({ is: fc.constant('person'), write }) },
  { weight: 1, arbitrary: fc.record({ is: fc.constantFrom('commit', 'reload') }) },
  {
    weight: 3,
    arbitrary: fc.record({ is: fc.constant('undo'), at: fc.nat(), isTakenBack: fc.boolean() }),
  },
);

const linesIn = (text = '') => text.match(/.+\n/g) ?? [];

describeOnPosix('any turn, among two agents and a person', () => {
  it("is undone with no byte of anyone else's lost", async () => {
    const seen = { undone: 0, refused: 0 };
    const check = async (steps, isWatched) => {
      const start = Object.fromEntries(
        NAMES.map((name) => [name, [1, 2, 3, 4, 5, 6].map((n) => `start ${name} ${n}\n`).join('')]),
      );
      const desk = new Desk(start, INIT, { isWatched });
      const exists = (name) => fs.existsSync(desk.path(name));
      const everyLine = () => NAMES.filter(exists).flatMap((name) => linesIn(desk.read(name)));
      /** For each author, the lines that they took away. */
      const removedBy = new Map();
      let count = 0;

      function apply({ kind, name, at }, author) {
        const lines = exists(name) ? linesIn(desk.read(name)) : [];
        const place = at % (lines.length + 1);
        const free = NAMES.find((it) => !exists(it));
        let removed;
        if (kind === 'move' && free && exists(name)) {
          writeFiles(desk.root, { [free]: desk.read(name) });
          fs.rmSync(desk.path(name));
          // What is edited later is edited at its new place, so the move took the lines from the old.
          removed = lines;
        } else if (kind === 'delete file') {
          fs.rmSync(desk.path(name), { force: true });
          removed = lines;
        } else {
          const added = kind === 'remove' ? [] : [`${author} ${count++}\n`];
          removed = lines.splice(place, kind === 'insert' ? 0 : 1, ...added);
          writeFiles(desk.root, { [name]: lines.join('') });
        }
        removedBy.set(author, [...(removedBy.get(author) ?? []), ...removed]);
      }

      async function undo({ at, isTakenBack }) {
        const turn = desk.turns[at % desk.turns.length];
        const [before, lines] = [snapshot(desk.root), everyLine()];
        const done = await desk
          .undo(turn)
          .catch((error) => (error instanceof Refused ? undefined : Promise.reject(error)));
        seen[done ? 'undone' : 'refused']++;
        if (!done) return assert.deepEqual(snapshot(desk.root), before);
        const now = everyLine();
        const isOwn = (line) => line.startsWith(turn.id);
        assert.deepEqual(
          lines.filter((line) => !isOwn(line) && !now.includes(line)),
          [],
        );
        const mayReturn = removedBy.get(turn.id) ?? [];
        assert.deepEqual(
          now.filter((line) => !lines.includes(line) && !mayReturn.includes(line)),
          [],
        );
        if (!isTakenBack || done.edits.length === 0) return;
        await desk.redo(turn, done.same);
        assert.deepEqual(everyLine(), lines);
      }

      try {
        for (const { is, agent, write, saved, ...rest } of steps) {
          if (is === 'prompt') await desk.log.beginTurn(desk.agent(agent), [desk.place], 'Go');
          if (is === 'person') apply(write, 'person');
          if (is === 'commit') desk.sh(COMMIT);
          if (is === 'reload') desk.reload();
          if (is === 'undo' && desk.turns.length > 0) await undo(rest);
          if (is === 'both tools') {
            const ends = [await desk.start('one'), await desk.start('two')];
            apply(write, 'either');
            for (const end of ends) await end();
          }
          if (is === 'tool') {
            await desk.tool(async () => {
              apply(write, desk.agent(agent).turnAt(desk.place).id);
              if (!saved) return;
              const paths = NAMES.map((name) => desk.path(name));
              await desk.log.claim(paths);
              apply(saved, 'person');
              await desk.log.release(paths);
            }, agent);
          }
        }
      } finally {
        desk.log.dispose();
      }
    };
    const steps = fc.array(step, { minLength: 10, maxLength: 30 });
    const numRuns = Number(process.env.VSMCP_RUNS ?? (process.env.VSMCP_QUICK ? 15 : 200));
    await fc.assert(fc.asyncProperty(steps, fc.boolean(), check), {
      seed: 31,
      numRuns,
      endOnFailure: true,
    });
    assert.ok(seen.undone > numRuns / 2 && seen.refused > 0, JSON.stringify(seen));
  }).timeout(600_000);
});
