import type { Call, FollowedCall, FollowedEnd } from '@vscode-mcp/api';
import { CHECK_CHANGE, Deadline, factsOf, isUnwanted, marker } from '@vscode-mcp/base';
import type { AgentEvent, ChangeToCheck } from '@vscode-mcp/base';
import { DELAY_MS } from '../delays';
import { MAX_ENTRIES } from '../disk/tree';
import { nameIn } from '../store/turn';
import type { Turns } from '../store/turns';
import type { Agent } from './agent';
import { keyAfter, type ChangeLog } from './change-log';
import { takeComments } from './comments';
import type { ToolRun } from './folder-log';
import { placesAt, placesOf, type Place } from './places';

type Caller = Pick<Call, 'callTool' | 'client' | 'folders'>;

const ADVICE = 'Call get_diagnostics with only_new: true';
const GAPS = {
  unseen: `VS Code did not see this tool start, so it cannot tell what it changed. ${ADVICE}`,
  'too many': `VS Code follows only the first ${MAX_ENTRIES} files here, so it may miss what a command changes. ${ADVICE}`,
  home: `This window has a home folder open, where VS Code follows only what edit tools change. After a command that changes code, call get_diagnostics with its files`,
  failed: `VS Code could not check what this tool changed. ${ADVICE}`,
};
const MAX_PROBLEMS = 100;

/** Turns what hooks and our own tools tell us into the log, and gives what the model should hear. */
export class AgentEvents {
  /** The hooks' runs for which one of our own calls is under way. */
  private readonly joined = new WeakSet<ToolRun>();
  private readonly toldOfLimit = new WeakSet<Agent>();

  constructor(
    private readonly log: ChangeLog,
    private readonly turns: Turns,
  ) {}

  async onHook(event: AgentEvent, caller: Caller): Promise<string> {
    const { moment, directory, files, tool } = event;
    const deadline = new Deadline(event.timeout_ms);
    const agent = this.log.agent(`${caller.client.name} ${event.session}`, caller.client.name);
    const places = files
      ? placesOf(files, caller.folders)
      : placesAt(directory, caller.folders).map((place) => [place, undefined] as const);
    const key = event.call ?? JSON.stringify([tool, files]);
    const runs = places.map(([place, files]) => [place, { agent, key, tool, files }] as const);

    if (moment === 'turn_begins') {
      await this.log.beginTurn(
        agent,
        places.map(([place]) => place),
        event.prompt ?? '',
      );
      return takeComments(this.turns, agent, directory);
    }
    if (moment === 'tool_starts') {
      await Promise.all(runs.map(([place, run]) => this.log.beginTool(place, run, deadline)));
      return '';
    }
    if (moment === 'tool_ends') {
      const gaps = await Promise.all(
        runs.map(([place, run]) => this.log.endTool(place, run, event)),
      );
      if (event.isBackground && !event.hasFailed) {
        const left = { agent, key: keyAfter(key), isBackground: true };
        await Promise.all(runs.map(([place]) => this.log.beginTool(place, left)));
      }
      return lines([
        await this.check(agent, caller, directory, deadline),
        ...this.markersFor(agent, gaps),
        !agent.hasPrompts && (await takeComments(this.turns, agent, directory)),
      ]);
    }
    await this.log.endTurn(agent);
    const text = await this.check(agent, caller, directory, deadline, true);
    if (!text || event.isRepeat || agent.wasHeldUp) return '';
    agent.wasHeldUp = true;
    return text;
  }

  /** A call to one of our own tools. An agent with hooks hears of it through them. */
  async onCall(call: FollowedCall): Promise<FollowedEnd | undefined> {
    const { client, tool, id } = call;
    const isRead = call.effect === 'read' || call.effect === 'show';
    // A read, such as a wait, is only the occasion to tell of what was left running.
    const known = this.log.knownAgent(client.id);
    if (isRead && !known?.hasNews && !known?.leftRunning.size) return undefined;
    const places = placesAt(client.directory, call.folders);
    const isSame = (run: ToolRun): boolean =>
      !run.call &&
      !run.files &&
      !this.joined.has(run) &&
      [tool, 'call_tool'].some((name) => run.tool?.endsWith(name) && /vscode/i.test(run.tool));
    const hooked = this.log.runsAt(places).findLast(isSame);
    if (hooked) this.joined.add(hooked);
    const agent = hooked?.agent ?? this.log.agent(client.id, client.name);
    const run = { agent, key: id, call: id, files: isRead ? new Set<string>() : undefined };
    const patience = new Deadline(DELAY_MS.follower);
    await Promise.all(places.map((place) => this.log.beginTool(place, run, patience)));

    return async ({ edits, laterEnd }) => {
      if (laterEnd) this.log.leaveRunning(agent, id, places, laterEnd);
      // Another server's result is passed on as it is.
      const isTold = !hooked && !call.isPassthrough && !call.signal.aborted;
      if (isTold) agent.hasNews = false;
      const reported = edits.map(({ path }) => path);
      const gaps = await Promise.all(
        places.map((place) => this.log.endTool(place, run, { reported })),
      );
      if (!isTold) return undefined;
      const directory = client.directory ?? call.projectFolders[0] ?? '';
      return lines([
        await this.check(agent, call, directory, new Deadline(DELAY_MS.check)),
        ...this.markersFor(agent, gaps),
        await takeComments(this.turns, agent, directory),
      ]);
    };
  }

  private markersFor(agent: Agent, gaps: readonly (keyof typeof GAPS | undefined)[]): string[] {
    // A limit is told once.
    const news = new Set(gaps.filter((gap) => gap === 'unseen' || !this.toldOfLimit.has(agent)));
    if (news.has('too many') || news.has('home')) this.toldOfLimit.add(agent);
    return [...news].flatMap((gap) => (gap ? marker('incomplete', GAPS[gap]) : []));
  }

  private async check(
    agent: Agent,
    caller: Caller,
    directory: string,
    deadline: Deadline,
    isLast = false,
  ): Promise<string> {
    const checkAt = async (place: Place): Promise<string> => {
      const turn = agent.turnAt(place);
      const request: ChangeToCheck = {
        agent: `${agent.key} ${place.root}`,
        turn: turn.id,
        directory,
        files: this.log.takeUnchecked(agent, place),
        isLast,
        timeout_ms: deadline.left,
      };
      const result = await caller.callTool(CHECK_CHANGE, { ...request });
      const facts = factsOf(result);
      if (!facts)
        return isUnwanted(result) || request.files.length === 0
          ? ''
          : marker('incomplete', GAPS.failed);
      const problems = facts.problems
        .slice(0, MAX_PROBLEMS)
        .map(({ file, line, severity, message }) => ({
          path: nameIn(turn, file),
          line,
          severity,
          message,
        }));
      if (this.turns.has(turn))
        await this.turns.update(turn, (it) => void (it.problems = problems)).catch(() => undefined);
      return String(result.content[0]?.text ?? '');
    };
    return lines(await Promise.all([...agent.checked.values()].map(checkAt)));
  }
}

function lines(parts: readonly (string | false)[]): string {
  return parts.filter(Boolean).join('\n');
}
