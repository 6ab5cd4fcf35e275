import { messageOf } from '@vscode-mcp/base';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { stripVTControlCharacters } from 'node:util';
import { clip } from '../../common/text';
import type { Adapter } from '../session/adapter';
import type { Handles, VariablesTarget } from '../session/handles';

type Variable = DebugProtocol.Variable;

export const PAGE_SIZE = 50;
export const MAX_VALUE_CHARACTERS = 200;
/** Expansion stops once a result holds this many variables. */
export const MAX_VARIABLES = 300;
/** Of one level of expansion, this many containers are asked for at a time. */
const BATCH_SIZE = 8;

/** Groups that adapters add to every object. They are opened only when asked for. */
const MACHINERY = /^(\[\[\w+\]\]|__proto__|(special|function|class) variables)$/;
const BOILERPLATE = /^(\[\[Prototype\]\]|__proto__|special variables)$/;

export interface VariableNode {
  variable: Variable;
  readonly parent?: VariableNode;
  /** Set once they are fetched. */
  children?: VariableNode[];
  readonly start?: number;
  /** The page after `children`. */
  rest?: { count: number; target: VariablesTarget };
  /** Named members of an indexed value that are past the first page of them. */
  hiddenMembers?: number;
  note?: string;
}

/** A node for a scope, an evaluation's result or a reference. */
export function rootNode(
  of: Pick<Variable, 'variablesReference' | 'indexedVariables'>,
  start = 0,
): VariableNode {
  const { variablesReference, indexedVariables } = of;
  return { variable: { name: '', value: '', variablesReference, indexedVariables }, start };
}

/**
 * Fetches children, level by level so that one deep value cannot use up the budget.
 * @returns Whether the budget ran out.
 */
export async function expand(
  adapter: Adapter,
  roots: readonly VariableNode[],
  depth: number,
): Promise<boolean> {
  await Promise.all(roots.map(async (root) => root.children ?? fetchChildren(adapter, root)));
  let level = roots.flatMap((root) => root.children ?? []);
  let count = level.length;
  for (let reached = 1; reached < depth; reached++) {
    const open = level.filter(isWorthOpening);
    for (let index = 0; index < open.length; index += BATCH_SIZE) {
      if (count >= MAX_VARIABLES) return true;
      const batch = open.slice(index, index + BATCH_SIZE);
      await Promise.all(
        batch.map((node) =>
          fetchChildren(adapter, node).catch((error) => {
            node.note = `could not be read: ${messageOf(error)}`;
          }),
        ),
      );
      for (const node of batch) count += node.children?.length ?? 0;
    }
    level = open.flatMap((node) => node.children ?? []);
  }
  return false;
}

/** A container's children as `name = value`, a line each. With `handles`, what is not shown has a reference. */
export function renderChildren(node: VariableNode, handles?: Handles, indent = '  '): string[] {
  const reference = (target: VariablesTarget): string =>
    handles ? ` ${referenceTo(target, handles)}` : '';
  const rows = (node.children ?? []).flatMap((child) => {
    const { name, value, variablesReference } = child.variable;
    const closed = variablesReference > 0 && !child.children;
    const head = MACHINERY.test(name) && !value ? name : `${name} = `;
    return [
      indent +
        oneLine(head) +
        oneLine(withoutBody(value ?? ''), '; evaluate it for more') +
        (child.note ? ` [${child.note}]` : '') +
        (closed ? reference(handleTargetOf(child)) : ''),
      ...renderChildren(child, handles, `${indent}  `),
    ];
  });
  const { rest, hiddenMembers } = node;
  if (hiddenMembers)
    rows.push(`${indent}… ${hiddenMembers} more named members not shown; evaluate them`);
  if (rest) rows.push(`${indent}… ${rest.count} more not shown${reference(rest.target)}`);
  return rows;
}

export function referenceTo(target: VariablesTarget, handles: Handles): string {
  return `[variables_reference ${handles.issue(target)}]`;
}

export function handleTargetOf({ variable, start = 0 }: VariableNode): VariablesTarget {
  const { variablesReference: reference, indexedVariables: indexed } = variable;
  return { kind: 'variables', reference, indexed, start };
}

/** js-debug gives the whole source of a function or class as its value. */
function withoutBody(value: string): string {
  return /^(ƒ|class) /.test(value) ? value.replace(/\r?\n[^]*/, '…') : value;
}

export function oneLine(text: string, advice?: string): string {
  const plain = stripVTControlCharacters(text.slice(0, MAX_VALUE_CHARACTERS * 10));
  return clip(plain, MAX_VALUE_CHARACTERS, advice).replace(/\r/g, '\\r').replace(/\n/g, '\\n');
}

function isWorthOpening(node: VariableNode): boolean {
  const { name, value, type, variablesReference, presentationHint } = node.variable;
  // Opening a lazy variable runs a getter.
  if (!(variablesReference > 0) || presentationHint?.lazy || MACHINERY.test(name)) return false;
  if (/^(function|global|Window|module)$/i.test(type ?? '')) return false;
  for (let outer = node.parent; outer; outer = outer.parent) {
    const other = outer.variable;
    if (other.variablesReference === variablesReference) node.note ??= 'cycle';
    // Some adapters give one object a new reference each time.
    else if (other.name === name && other.value === value) node.note ??= 'repeats; may be a cycle';
  }
  return node.note === undefined;
}

async function fetchChildren(adapter: Adapter, node: VariableNode): Promise<void> {
  const target = handleTargetOf(node);
  const { reference, indexed = 0, start } = target;
  const request = async (args?: object): Promise<Variable[]> => {
    const body = await adapter.request<DebugProtocol.VariablesResponse>('variables', {
      variablesReference: reference,
      ...args,
    });
    return (body.variables ?? []).filter(({ name }) => !BOILERPLATE.test(name));
  };

  let page: Variable[];
  let total = indexed;
  if (indexed > PAGE_SIZE) {
    const count = Math.min(PAGE_SIZE, Math.max(indexed - start, 1));
    const [items, named] = await Promise.all([
      request({ filter: 'indexed', start, count }),
      start === 0 ? request({ filter: 'named' }) : [],
    ]);
    // An adapter may ignore the range, and the filter too: it then sends everything, both times.
    const ignoredRange = items.length >= indexed;
    if (ignoredRange) total = items.length;
    const sent = new Set(items.map(({ name }) => name));
    const members = named.filter(({ name }) => !sent.has(name));
    const from = ignoredRange ? start : 0;
    page = [...items.slice(from, from + PAGE_SIZE), ...members.slice(0, PAGE_SIZE)];
    node.hiddenMembers = Math.max(members.length - PAGE_SIZE, 0);
  } else {
    const all = await request();
    total = all.length;
    // debugpy sends only part of a large collection, and its true size last.
    const size = all.slice(start + PAGE_SIZE).filter(({ name }) => name === 'len()');
    page = [...all.slice(start, start + PAGE_SIZE), ...size];
  }
  node.children = page.map((variable) => ({ variable, parent: node }));
  const next = start + PAGE_SIZE;
  if (next < total) node.rest = { count: total - next, target: { ...target, start: next } };
}

/** What an expression gives, as a variable of that name. */
export async function watchValue(
  adapter: Adapter,
  frameId: number,
  expression: string,
): Promise<Variable> {
  const args = { expression, frameId, context: 'watch' };
  const body = await adapter.request<DebugProtocol.EvaluateResponse>('evaluate', args);
  const { result, ...rest } = body;
  return { ...rest, name: expression, value: result };
}
