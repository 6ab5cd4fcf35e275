import type {
  CallFollower,
  Disposable,
  FollowedCall,
  FollowedWork,
  ToolResult,
} from '@vscode-mcp/api';
import { messageOf, TIMED_OUT, within } from '@vscode-mcp/base';
import { inject, Lifecycle, scoped } from 'tsyringe';
import { PORTS, type Ports } from '../ports';

const FOLLOWER_MS = 15_000;

/** The providers that want to know of calls, such as the log of changes. */
@scoped(Lifecycle.ContainerScoped)
export class Followers {
  private readonly all = new Map<CallFollower, string>();

  constructor(@inject(PORTS) private readonly ports: Ports) {}

  add(providerId: string, follower: CallFollower): Disposable {
    this.all.set(follower, providerId);
    return { dispose: () => void this.all.delete(follower) };
  }

  /** @param work It grows while the call runs. */
  async around(
    call: FollowedCall,
    work: FollowedWork,
    run: () => Promise<ToolResult>,
  ): Promise<ToolResult> {
    if (this.all.size === 0) return run();
    const following = [...this.all].map(([follower, id]) => {
      const begun = this.bounded(id, () => follower.follow(call));
      const end = async (): Promise<unknown> =>
        (await begun.whenever)?.({ edits: work.edits, laterEnd: work.laterEnd });
      return { begun: begun.inTime, end: () => this.bounded(id, end).inTime };
    });
    await Promise.all(following.map(({ begun }) => begun));
    const running = call.signal.aborted ? Promise.reject(new Error('cancelled')) : run();
    await running.catch(() => undefined);
    const said = await Promise.all(following.map(({ end }) => end()));
    const result = await running;
    const notes = said.flatMap((text) =>
      text && typeof text === 'string' ? { type: 'text' as const, text } : [],
    );
    return notes.length > 0 ? { ...result, content: [...result.content, ...notes] } : result;
  }

  /** A follower can neither fail a call nor hold it for good. */
  private bounded<T>(
    providerId: string,
    work: () => T | PromiseLike<T>,
  ): Record<'inTime' | 'whenever', Promise<T | undefined>> {
    const whenever = (async () => work())().catch((error: unknown) => {
      this.ports.log('error', `[${providerId}] ${messageOf(error)}`);
      return undefined;
    });
    const inTime = within(whenever, FOLLOWER_MS).then((it) => (it === TIMED_OUT ? undefined : it));
    return { whenever, inTime };
  }
}
