import { inject, Lifecycle, scoped } from 'tsyringe';
import { Policy } from '../pipeline/policy';
import { Registry } from '../registry/registry';
import { writeLastTools } from '../../protocol/mcp/last-tools';
import { StateFolder } from '../../state/state-folder';

/** Keeps the list that a bridge shows while no editor is open. */
@scoped(Lifecycle.ContainerScoped)
export class LastTools {
  private saved: readonly unknown[] = [];

  constructor(
    @inject(Registry) private readonly registry: Registry,
    @inject(Policy) private readonly policy: Policy,
    @inject(StateFolder) private readonly state: StateFolder,
  ) {}

  save(): void {
    // External tools belong to one project, and the file to all.
    const tools = this.registry.providers
      .flatMap((provider) => provider.tools)
      .filter(
        ({ tool, listed, listing }) =>
          listed && !tool.passthrough && !this.policy.isDisabled(listing.name),
      );
    if (tools.length === this.saved.length && tools.every((tool, at) => tool === this.saved[at]))
      return;
    this.saved = tools;
    // It is only a cache.
    writeLastTools(
      this.state,
      tools.map(({ owner, listing }) => ({ provider: owner.id, listing })),
    ).catch(() => undefined);
  }
}
