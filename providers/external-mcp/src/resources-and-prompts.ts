import type {
  Client,
  Completion,
  Disposable,
  PromptResult,
  PromptSource,
  ResourceResult,
  ResourceSource,
  TypedArgument,
} from '@vscode-mcp/api';
import { isObject, RecentMap, sha256, within } from '@vscode-mcp/base';
import { REFRESH_MS } from './delays';
import type { JsonObject } from './json';
import type { Server } from './server';
import type { ListName, ServerLists } from './upstream/catalog';
import { findOwner, publicUri, type OwnedUri, type UriOwner } from './uris';

const MAX_LINKED = 2000;

interface ListedServer extends UriOwner {
  readonly server: Server;
  /** What the names of its prompts start with. */
  readonly prefix: string;
  readonly linked: RecentMap<string, true>;
}

interface Watch {
  readonly uri: string;
  found?: OwnedUri<ListedServer>;
  subscription?: Disposable;
  onUpdate(uri: string): void;
}

/** The servers' resources and prompts, as the host takes them. */
export class ResourcesAndPrompts {
  private owners: readonly ListedServer[] = [];
  private readonly watches = new Set<Watch>();
  private readonly announced = { resources: [] as unknown[], prompts: [] as unknown[] };

  /** @param started Starts the servers, and waits for them, the first time only. */
  constructor(
    private readonly started: () => Promise<unknown>,
    private readonly isHiddenFrom: (server: Server, client: Client) => boolean,
  ) {}

  readonly resources: Omit<Required<ResourceSource>, 'onDidChange'> = {
    list: async (client) => {
      await within(
        Promise.all(this.owners.map(({ server }) => server.running?.catalog?.refreshResources())),
        REFRESH_MS,
      );
      return this.listed(client, (owner) =>
        owner.offers.resources?.map((each) => ({ ...each, uri: this.publicUri(owner, each.uri) })),
      );
    },
    templates: (client) =>
      this.listed(client, (owner) =>
        owner.offers.templates?.map((each) => ({
          ...each,
          uriTemplate: this.publicUri(owner, each.uriTemplate),
        })),
      ),
    read: async (asked, call) => {
      await this.started();
      const found = findOwner(this.owners, asked);
      if (!found) return undefined;
      const { owner, uri } = found;
      const result = await owner.server.request('resources/read', { uri }, call);
      const contents = Array.isArray(result.contents)
        ? result.contents.map((each: unknown) =>
            isObject(each) && each.uri === uri
              ? { ...each, uri: asked }
              : this.linkedTo(owner, each),
          )
        : undefined;
      return { ...result, contents } as ResourceResult;
    },
    watch: (uri, onUpdate) => this.watch({ uri, onUpdate }),
    complete: async (template, argument) => {
      await this.started();
      const found = findOwner(this.owners, template);
      return found && complete(found.owner, { type: 'ref/resource', uri: found.uri }, argument);
    },
  };

  readonly prompts: Omit<Required<PromptSource>, 'onDidChange'> = {
    list: (client) =>
      this.listed(client, ({ offers, prefix }) =>
        offers.prompts?.map((each) => ({ ...each, name: prefix + each.name })),
      ),
    get: async (asked, input, call) => {
      const found = await this.findPrompt(asked);
      if (!found) return undefined;
      const { owner, name } = found;
      const result = await owner.server.request('prompts/get', { name, arguments: input }, call);
      const messages = Array.isArray(result.messages)
        ? result.messages.map((each: unknown) =>
            isObject(each) ? { ...each, content: this.publicBlock(owner, each.content) } : each,
          )
        : undefined;
      return { ...result, messages } as PromptResult;
    },
    complete: async (asked, argument) => {
      const found = await this.findPrompt(asked);
      return found && complete(found.owner, { type: 'ref/prompt', name: found.name }, argument);
    },
  };

  /** @param servers In the order of their claim to a name. */
  setServers(servers: readonly Server[]): void {
    const tags = new Set<string>();
    this.owners = servers.map((server) => {
      const { id, name } = server.definition;
      const plain = name.replace(/[^A-Za-z0-9]/gu, '-').toLowerCase();
      const suffix = tags.has(plain) ? `-${sha256(id).slice(0, 6)}` : '';
      tags.add(plain);
      return {
        server,
        tag: plain + suffix,
        prefix: `${name.replace(/[^\w-]/gu, '_')}${suffix}__`,
        linked: this.ownerOf(server)?.linked ?? new RecentMap(MAX_LINKED),
        get offers(): ServerLists {
          return server.offers;
        },
      };
    });
  }

  /** Tells of the lists that have changed, and moves watches to where they now belong. */
  publish(announce: (list: ListName) => void): void {
    for (const list of ['resources', 'prompts'] as const) {
      const now = this.owners
        .flatMap(({ offers }) =>
          list === 'prompts' ? [offers.prompts] : [offers.resources, offers.templates],
        )
        .filter((items) => items?.length);
      const before = this.announced[list];
      this.announced[list] = now;
      if (now.length !== before.length || now.some((items, at) => items !== before[at]))
        announce(list);
    }
    for (const watch of this.watches) this.subscribe(watch);
  }

  updated(server: Server, uri: string): void {
    for (const { found, uri: asked, onUpdate } of this.watches) {
      if (found?.owner.server !== server) continue;
      const rest = uri.startsWith(found.uri) ? uri.slice(found.uri.length) : undefined;
      // A server may name a part of what was subscribed to.
      if (rest !== undefined && (/^($|[/#?])/.test(rest) || found.uri.endsWith('/')))
        onUpdate(asked + rest);
    }
  }

  /** A tool's content, with each URI in the form that reads it from this server. */
  publicContent(server: Server, content: unknown): unknown {
    const owner = this.ownerOf(server);
    if (!owner || !Array.isArray(content)) return content;
    return content.map((block: unknown) => this.publicBlock(owner, block));
  }

  private ownerOf(server: Server): ListedServer | undefined {
    return this.owners.find((owner) => owner.server === server);
  }

  private publicUri(owner: ListedServer, uri: string): string {
    return publicUri(this.owners, this.ownerOf(owner.server) ?? owner, uri);
  }

  private publicBlock(owner: ListedServer, block: unknown): unknown {
    if (!isObject(block)) return block;
    if (block.type === 'resource')
      return { ...block, resource: this.linkedTo(owner, block.resource) };
    return block.type === 'resource_link' ? this.linkedTo(owner, block) : block;
  }

  private linkedTo(owner: ListedServer, item: unknown): unknown {
    if (
      !isObject(item) ||
      typeof item.uri !== 'string' ||
      !owner.server.connection?.has('resources')
    )
      return item;
    const uri = this.publicUri(owner, item.uri);
    if (uri === item.uri) owner.linked.set(uri, true);
    return { ...item, uri };
  }

  private async listed<T>(
    client: Client,
    itemsOf: (owner: ListedServer) => T[] | undefined,
  ): Promise<T[]> {
    await this.started();
    return this.owners.flatMap((owner) =>
      this.isHiddenFrom(owner.server, client) ? [] : (itemsOf(owner) ?? []),
    );
  }

  private async findPrompt(
    asked: string,
  ): Promise<{ owner: ListedServer; name: string } | undefined> {
    await this.started();
    for (const owner of this.owners) {
      const prompt = owner.offers.prompts?.find(({ name }) => owner.prefix + name === asked);
      if (prompt) return { owner, name: prompt.name };
    }
    return undefined;
  }

  private watch(watch: Watch): Disposable {
    void this.started();
    this.watches.add(watch);
    this.subscribe(watch);
    return { dispose: () => void (this.watches.delete(watch) && watch.subscription?.dispose()) };
  }

  private subscribe(watch: Watch): void {
    const { found: before, subscription } = watch;
    const found = (watch.found = findOwner(this.owners, watch.uri));
    if (found?.owner.server === before?.owner.server && found?.uri === before?.uri) return;
    watch.subscription = found?.owner.server.watchResource(found.uri);
    subscription?.dispose();
  }
}

async function complete(
  { server }: ListedServer,
  ref: JsonObject,
  typed: TypedArgument,
): Promise<Completion> {
  if (!server.connection?.has('completions')) return { values: [] };
  const { name, value, given, signal } = typed;
  const params = { ref, argument: { name, value }, context: { arguments: given } };
  return (await server.request('completion/complete', params, { signal })).completion as Completion;
}
