import { stackOf, type Frame } from '../report/stack';
import type { Adapter } from '../session/adapter';

/** Of goroutines that come to breakpoints together, delve reports one. This finds the others. */
export class Goroutines {
  /** By line, where hits have been. A goroutine elsewhere on the line has had its hit. */
  private readonly addresses = new Map<string, Set<string | undefined>>();

  /**
   * Their stacks.
   * @param isWanted Whether a frame's line has a breakpoint.
   */
  async alsoAtBreakpoints(
    adapter: Adapter,
    reported: { threadId: number; frame: Frame },
    isWanted: (frame: Frame) => boolean,
  ): Promise<Frame[][]> {
    this.addressesOn(reported.frame).add(reported.frame.instructionPointerReference);
    // One that has no thread of the system was not running.
    const others = (await adapter.threads()).filter(
      ({ id, name }) => id !== reported.threadId && /\(Thread \d+\)$/.test(name),
    );
    const stacks = await Promise.all(others.map(({ id }) => stackOf(adapter, id, true)));
    return stacks.flatMap(({ frames }) => {
      const [top] = frames;
      if (!top || !isWanted(top)) return [];
      const known = this.addressesOn(top);
      if (known.size === 0) known.add(top.instructionPointerReference);
      return known.has(top.instructionPointerReference) ? [frames] : [];
    });
  }

  private addressesOn({ source, line }: Frame): Set<string | undefined> {
    const key = `${source?.path}:${line}`;
    if (!this.addresses.has(key)) this.addresses.set(key, new Set());
    return this.addresses.get(key)!;
  }
}
