// Which server a resource's URI means. Where two have one URI, the later one's gets a prefix.
import type { ServerLists } from './upstream/catalog';

export interface UriOwner {
  /** Unique in the window, and fit to be part of a scheme. */
  readonly tag: string;
  readonly offers: ServerLists;
  /** URIs that its results have linked to. */
  readonly linked: { has(uri: string): boolean };
}

export interface OwnedUri<T> {
  readonly owner: T;
  /** As its server knows it. */
  readonly uri: string;
}

const prefixOf = ({ tag }: UriOwner): string => `mcp-${tag}+`;
const schemeOf = (uri: string): string => uri.split(':', 1)[0]!;

const listed = new WeakMap<object, Set<string>>();

function lists({ offers: { resources = [] } }: UriOwner, uri: string): boolean {
  if (!listed.has(resources)) listed.set(resources, new Set(resources.map((each) => each.uri)));
  return listed.get(resources)!.has(uri);
}

/** By the literal parts alone, in one pass. The server is the judge of the rest. */
function fitsTemplate(template: string, uri: string): boolean {
  const [first = '', ...rest] = template.split(/\{[^{}]*\}/);
  let at = uri.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    if (at >= 0) at = uri.includes(part, at) ? uri.indexOf(part, at) + part.length : -1;
  }
  return at >= 0 && uri.endsWith(rest.at(-1) ?? first);
}

function hasTemplateFor({ offers: { templates = [] } }: UriOwner, uri: string): boolean {
  return templates.some(({ uriTemplate }) => uriTemplate === uri || fitsTemplate(uriTemplate, uri));
}

function claimant<T extends UriOwner>(owners: readonly T[], uri: string): T | undefined {
  return (
    owners.find((owner) => lists(owner, uri)) ??
    owners.find((owner) => hasTemplateFor(owner, uri)) ??
    owners.find((owner) => owner.linked.has(uri))
  );
}

/** Also for a template. */
export function findOwner<T extends UriOwner>(
  owners: readonly T[],
  uri: string,
): OwnedUri<T> | undefined {
  const named = owners.find((owner) => uri.startsWith(prefixOf(owner)));
  if (named) return { owner: named, uri: uri.slice(prefixOf(named).length) };
  const owner = claimant(owners, uri) ?? soleUserOfScheme(owners, schemeOf(uri));
  return owner && { owner, uri };
}

/** A server may have more than it lists. */
function soleUserOfScheme<T extends UriOwner>(owners: readonly T[], scheme: string): T | undefined {
  const users = owners.filter(
    ({ offers: { resources = [], templates = [] } }) =>
      resources.some(({ uri }) => schemeOf(uri) === scheme) ||
      templates.some(({ uriTemplate }) => schemeOf(uriTemplate) === scheme),
  );
  return users.length === 1 ? users[0] : undefined;
}

/** The URI, or template, under which agents reach what this owner calls `uri`. */
export function publicUri(owners: readonly UriOwner[], owner: UriOwner, uri: string): string {
  return (claimant(owners, uri) ?? owner) === owner ? uri : prefixOf(owner) + uri;
}
