import { RecentMap, type ChangedFile, type ChangeToCheck } from '@vscode-mcp/base';
import type { ResultBuilder } from '../result-builder';
import { obstaclesTo } from './obstacles';

const MAX_AGENTS = 50;

interface HeldTurn {
  readonly turn: string;
  files: readonly ChangedFile[];
  readonly told: Set<string>;
  /** The reasons of all obstacles so far. */
  readonly met: Set<string>;
}

/** Holds back the changes that cannot be checked until they can, and says why once in a turn. */
export class HeldChanges {
  private readonly agents = new RecentMap<string, HeldTurn>(MAX_AGENTS);

  /** The request with the files that can be checked now. */
  async release(result: ResultBuilder, request: ChangeToCheck): Promise<ChangeToCheck> {
    const held = this.turnOf(request);
    // The earliest text of a file is the one to compare with.
    const all = new Map([...request.files, ...held.files].map((it) => [it.file, it]));
    const obstacles = await obstaclesTo(result, [...all.keys()]);
    for (const { reason, explains } of obstacles.values()) {
      held.met.add(reason);
      if (!explains && this.isNews(request, reason)) result.blocker('not analysed', reason);
    }
    const isHeld = ({ file }: ChangedFile): boolean =>
      obstacles.has(file) && !obstacles.get(file)!.explains;
    held.files = [...all.values()].filter(isHeld);
    return { ...request, files: [...all.values()].filter((it) => !isHeld(it)) };
  }

  /** False for an obstacle that the agent has been told of in this turn. */
  isNews(request: ChangeToCheck, reason: string): boolean {
    const { met, told } = this.turnOf(request);
    if (told.has(reason)) return false;
    if (met.has(reason)) told.add(reason);
    return true;
  }

  private turnOf({ agent, turn }: ChangeToCheck): HeldTurn {
    const known = this.agents.get(agent);
    const held =
      known?.turn === turn
        ? known
        : { turn, files: [], told: new Set<string>(), met: new Set<string>() };
    this.agents.set(agent, held);
    return held;
  }
}
