import type { DebugProtocol } from '@vscode/debugprotocol';
import { isDeepStrictEqual } from 'node:util';
import type { Adapter } from '../session/adapter';

export const EXCEPTION_MODES = ['uncaught', 'all'] as const;
export type ExceptionMode = (typeof EXCEPTION_MODES)[number];

type Filters = DebugProtocol.SetExceptionBreakpointsArguments;

/** The adapter's filters that give a mode. Each adapter names them its own way. */
export function filtersFor(
  mode: ExceptionMode | undefined,
  { exceptionBreakpointFilters = [] }: DebugProtocol.Capabilities,
): string[] {
  const wanted = mode === 'all' ? /./ : /uncaught|unhandled|panic|fatal/i;
  const offered = mode ? exceptionBreakpointFilters : [];
  const matching = offered.filter(({ filter, label }) => wanted.test(`${filter} ${label}`));
  // "User unhandled" also stops at exceptions that a library goes on to catch.
  const plain = matching.filter(({ filter }) => !/user/i.test(filter));
  return (plain.length > 0 ? plain : matching).map(({ filter }) => filter);
}

/**
 * Adds the agents' exception filters to the person's. The editor has no API for them, so each of
 * its requests is followed by one of ours. Ours is sent before the editor hears the answer to its
 * own, and so reaches the adapter before `configurationDone` lets the program run.
 */
export class ExceptionFilters {
  private ofEditor?: Filters;
  private inForce?: Filters;

  constructor(
    private readonly adapter: Adapter,
    private readonly mode: () => ExceptionMode | undefined,
    /** Whether the person's filters are left out. */
    isAlone = (): boolean => false,
  ) {
    adapter.onWillReceive(({ request, isOurs }) => {
      if (request.command !== 'setExceptionBreakpoints' || isOurs) return;
      if (isAlone()) request.arguments = { filters: [] };
      this.ofEditor = this.inForce = request.arguments;
      void this.apply();
    });
  }

  async apply(): Promise<void> {
    if (!this.ofEditor) return;
    const { filters = [], filterOptions } = this.ofEditor;
    const ours = filtersFor(this.mode(), this.adapter.capabilities);
    const missing = ours.filter(
      (id) =>
        !filters.includes(id) &&
        !filterOptions?.some(({ filterId, condition }) => filterId === id && !condition),
    );
    const wanted = {
      ...this.ofEditor,
      filters: [...filters, ...missing],
      ...(filterOptions && {
        filterOptions: filterOptions.filter(({ filterId }) => !missing.includes(filterId)),
      }),
    };
    if (isDeepStrictEqual(wanted, this.inForce)) return;
    this.inForce = wanted;
    // It fails only when the session is ending.
    await this.adapter.request('setExceptionBreakpoints', wanted).catch(() => undefined);
  }
}
