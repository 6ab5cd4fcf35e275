import { marker, messageOf } from '@vscode-mcp/base';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { lines } from '../../common/text';
import { isJsDebug } from '../../internals/js-debug';
import type { Adapter } from '../session/adapter';
import type { Handles } from '../session/handles';
import {
  expand,
  handleTargetOf,
  MAX_VARIABLES,
  referenceTo,
  renderChildren,
  rootNode,
  watchValue,
  type VariableNode,
} from './variables';

type Scope = DebugProtocol.Scope;

/** The parameters that Node wraps each CommonJS file in. */
const MODULE_WRAPPER = ['exports', 'require', 'module', '__filename', '__dirname'];
const TOP_LEVEL = /^(Module|Script)$/;

export const BUDGET_NOTE = `[expansion stopped at ${MAX_VARIABLES} variables; open a variables_reference for more]`;

/** The scopes that hold a frame's own variables, innermost first. */
function localScopes(scopes: readonly Scope[]): Scope[] {
  const hinted = scopes.filter(
    ({ presentationHint, name, expensive }) =>
      !expensive &&
      (presentationHint === 'locals' ||
        (presentationHint === 'arguments' && !name.startsWith('Closure'))),
  );
  // At the top level of an ES module the locals are the module's, which js-debug calls expensive.
  const inFunction = scopes.some(({ name }) => name.startsWith('Local'));
  const topLevel = inFunction ? [] : scopes.filter(({ name }) => TOP_LEVEL.test(name));
  const found = [...new Set([...hinted, ...topLevel])];
  return found.length > 0 ? found : scopes.filter(({ expensive }) => !expensive).slice(0, 1);
}

/** A frame's own variables, as one list. */
export async function renderLocals(
  adapter: Adapter,
  frameId: number,
  handles: Handles,
): Promise<string> {
  const rows = (await localsOf(adapter, frameId)).flatMap((node) => renderChildren(node, handles));
  return rows.length > 0 ? lines('Locals:', ...rows) : 'Locals: none';
}

/**
 * The scopes of a frame's own variables, read.
 * @param dataOnly Leaves out the functions, classes and imports of a module.
 */
export async function localsOf(
  adapter: Adapter,
  frameId: number,
  { dataOnly = false } = {},
): Promise<VariableNode[]> {
  const scopes = localScopes(await scopesOf(adapter, frameId));
  const nodes = scopes.map((scope) => rootNode(scope));
  await readScopes(adapter, frameId, nodes);
  const own = scopes.findIndex(({ name }) => name.startsWith('Local'));
  const isTopLevel = nodes.some(({ children = [] }) => children.some(isOfModule));
  nodes.forEach((node, index) => {
    const all = node.children ?? [];
    // Vite puts a module's code in a block, which then comes after the scope of each function.
    const isModule = isTopLevel || TOP_LEVEL.test(scopes[index]!.name) || (own >= 0 && index > own);
    node.children = withoutWrapper(all)
      .filter(isNamed)
      .filter((child) => !dataOnly || !(isGroup(child) || (isModule && isCode(child))));
  });
  return nodes;
}

/** Node and Vite run a module as a function, which these parameters give away. */
function isOfModule({ variable: { name } }: VariableNode): boolean {
  return name === '__filename' || name.startsWith('__vite_ssr_');
}

/** debugpy folds functions and classes into groups, whose names alone say nothing. */
function isGroup({ variable: { name, type } }: VariableNode): boolean {
  return /^(function|class) variables$/.test(name) || type === 'module';
}

function isCode({ variable: { name, value, type } }: VariableNode): boolean {
  return /^__vi(te)?_/.test(name) || /^function$/i.test(type ?? '') || /^(ƒ|class) /.test(value);
}

/** Every scope of a frame. An expensive one is only named. */
export async function renderScopes(
  adapter: Adapter,
  frameId: number,
  depth: number,
  handles: Handles,
): Promise<string> {
  const scopes = await scopesOf(adapter, frameId);
  const worth = worthReading(scopes);
  const nodes = scopes.map((scope) => rootNode(scope));
  const wanted = nodes.filter((_, i) => worth.includes(scopes[i]!));
  await readScopes(adapter, frameId, wanted);
  const ranOut = await expand(adapter, wanted, depth);
  const sections = nodes.flatMap((node, index) => {
    const { name } = scopes[index]!;
    if (node.children) return [`${name}:`, ...renderChildren(node, handles)];
    return [`${name}: expensive, not fetched ${referenceTo(handleTargetOf(node), handles)}`];
  });
  return lines(...sections, ranOut && BUDGET_NOTE);
}

/** A frame's variables as they are now, by the reference of their scope. */
export async function currentValues(
  adapter: Adapter,
  frameId: number,
): Promise<[number, DebugProtocol.Variable[]][]> {
  const scopes = await scopesOf(adapter, frameId);
  const nodes = worthReading(scopes).map((scope) => rootNode(scope));
  await readScopes(adapter, frameId, nodes);
  return nodes.map(({ variable, children = [] }) => [
    variable.variablesReference,
    children.map((child) => child.variable),
  ]);
}

function worthReading(scopes: readonly Scope[]): Scope[] {
  const locals = localScopes(scopes);
  return scopes.filter((scope) => !scope.expensive || locals.includes(scope));
}

/** Fetches the variables of nested scopes, innermost first. */
async function readScopes(adapter: Adapter, frameId: number, nodes: VariableNode[]): Promise<void> {
  await expand(adapter, nodes, 1);
  if (!isJsDebug(adapter.session.type)) return;
  const visible = new Map<string, VariableNode>();
  for (const child of nodes.flatMap((node) => node.children ?? [])) {
    if (visible.has(child.variable.name)) child.note = 'shadowed';
    else visible.set(child.variable.name, child);
  }
  if (!adapter.pauses.handles.mayHaveAssigned) return;

  // V8 copies its scopes when it pauses, so they miss what an evaluation has assigned since.
  const refresh = async ([name, node]: [string, VariableNode]): Promise<void> => {
    if (!/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name) || name === 'this') return;
    node.variable = await watchValue(adapter, frameId, name);
  };
  // One that is not declared yet cannot be read, nor can it have been assigned.
  await Promise.allSettled([...visible].map(refresh));
}

async function scopesOf(adapter: Adapter, frameId: number): Promise<Scope[]> {
  return (await adapter.request<DebugProtocol.ScopesResponse>('scopes', { frameId })).scopes ?? [];
}

/** delve lists the slot of an unnamed result, which holds nothing until the function returns. */
function isNamed({ variable }: VariableNode): boolean {
  return !/^~r\d+$/.test(variable.name);
}

function withoutWrapper(children: VariableNode[]): VariableNode[] {
  const names = children.map(({ variable }) => variable.name);
  const isFileScope = MODULE_WRAPPER.every((name) => names.includes(name));
  return children.filter(({ variable: { name, value } }) =>
    name === 'this'
      ? !isFileScope && value !== 'undefined' && value !== 'global'
      : !(isFileScope && MODULE_WRAPPER.includes(name)),
  );
}

export function unreadLocals(error: unknown): string {
  return marker('incomplete', `the locals could not be read: ${messageOf(error)}`);
}
