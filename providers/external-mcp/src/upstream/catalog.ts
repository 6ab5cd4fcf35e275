import type { Client } from '@modelcontextprotocol/client';
import type { LogLevel, Prompt, Resource, ResourceTemplate } from '@vscode-mcp/api';
import { within } from '@vscode-mcp/base';
import { OTHER_LISTS_MS } from '../delays';
import type { JsonObject } from '../json';
import { FollowedList } from './followed-list';
import { ANY_RESULT, toFailure } from './link';
import { checkTools, named, readPages, type UpstreamTool } from './lists';
import { takeParamHeaders, type ParamHeader } from './param-headers';

const MAX_WARNINGS = 20;

export const LIST_NAMES = ['tools', 'resources', 'prompts'] as const;
export type ListName = (typeof LIST_NAMES)[number];

/** What a server offers, under its own names. */
export interface ServerLists {
  readonly tools?: readonly UpstreamTool[];
  readonly resources?: readonly Resource[];
  readonly templates?: readonly ResourceTemplate[];
  readonly prompts?: readonly Prompt[];
}

export interface CatalogOptions {
  log(message: string, level?: LogLevel): void;
  /** With the lists that have changed. */
  onOffers(offers: ServerLists): void;
}

/** A connected server's lists, kept up to date. */
export class Catalog {
  /** By tool, the arguments that also go as HTTP headers. */
  paramHeaders = new Map<string, readonly ParamHeader[]>();
  private readonly lists: Record<ListName, FollowedList>;
  private readonly last = new Map<ListName, string>();
  private refreshing?: Promise<unknown>;

  constructor(
    private readonly client: Client,
    private readonly options: CatalogOptions,
    private readonly ending: AbortSignal,
  ) {
    const follow = (name: ListName): FollowedList =>
      new FollowedList(() => this.read(name), this.warner(name), ending);
    this.lists = {
      tools: follow('tools'),
      resources: follow('resources'),
      prompts: follow('prompts'),
    };
  }

  /** @throws If the tools cannot be listed. */
  async start(): Promise<void> {
    const others = (['resources', 'prompts'] as const).map((name) =>
      this.lists[name].start().catch(this.warner(name)),
    );
    await this.lists.tools.start();
    await within(Promise.all(others), OTHER_LISTS_MS);
  }

  changed(name: ListName): void {
    this.lists[name].changed();
  }

  /** Reads the resources now, if their server does not announce changes. */
  async refreshResources(): Promise<void> {
    if (this.client.getServerCapabilities()?.resources?.listChanged) return;
    await (this.refreshing ??= this.read('resources')
      .catch(this.warner('resources'))
      .finally(() => (this.refreshing = undefined)));
  }

  private warner(name: ListName): (error: unknown) => void {
    return (error) => {
      if (this.ending.aborted) return;
      this.options.log(`Its list of ${name} is not known. ${toFailure(error).message}`, 'warning');
    };
  }

  private async read(name: ListName): Promise<void> {
    const warnings: string[] = [];
    const warn = (message: string): void => void warnings.push(message);
    const isDeclared = this.client.getServerCapabilities()?.[name] !== undefined;
    // Some servers have tools that they do not declare, so all are asked for those.
    const isAsked = isDeclared || name === 'tools';
    const pages = async (method: string, field: string, isRequired: boolean): Promise<unknown[]> =>
      readPages(field, (cursor) => this.readPage(method, cursor), warn).catch((error: unknown) => {
        if (isRequired || this.ending.aborted) throw error;
        return [];
      });
    const [items, templates] = await Promise.all([
      isAsked ? pages(`${name}/list`, name, isDeclared) : [],
      isAsked && name === 'resources'
        ? pages('resources/templates/list', 'resourceTemplates', false)
        : [],
    ]);
    const text = JSON.stringify([items, templates]);
    if (text === this.last.get(name) || this.ending.aborted) return;
    this.last.set(name, text);

    let offers: ServerLists;
    if (name === 'tools') offers = { tools: this.usableTools(items, warn) };
    else if (name === 'prompts') offers = { prompts: named(items, 'name') };
    else offers = { resources: named(items, 'uri'), templates: named(templates, 'uriTemplate') };
    for (const warning of warnings.slice(0, MAX_WARNINGS)) this.options.log(warning, 'warning');
    this.options.onOffers(offers);
  }

  private usableTools(items: readonly unknown[], warn: (message: string) => void): UpstreamTool[] {
    const { client } = this;
    const sendsHeaders =
      client.getProtocolEra() === 'modern' && client.transport?.hasPerRequestStream;
    this.paramHeaders = new Map();
    return checkTools(items, warn).flatMap((tool) => {
      const { inputSchema, headers, problem } = takeParamHeaders(tool.inputSchema);
      if (sendsHeaders && problem) {
        warn(`Its tool "${tool.name}" is left out: ${problem}.`);
        return [];
      }
      if (sendsHeaders) this.paramHeaders.set(tool.name, headers);
      return [{ ...tool, inputSchema }];
    });
  }

  private readPage(method: string, cursor: string | undefined): Promise<JsonObject> {
    return this.client.request({ method, ...(cursor && { params: { cursor } }) }, ANY_RESULT);
  }
}
