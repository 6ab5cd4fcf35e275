import { inSteps } from '@vscode-mcp/kit';
import type { Target } from '../config/entry';
import type { Connection, ConnectionOptions } from './connection';

/** Makes a connection, which starts nothing until it is opened. */
export type Connector = (options: ConnectionOptions) => Connection;

let loading: Promise<{ Connection: typeof Connection }> | undefined;

/** Brings in the SDK, which a window with no servers never loads, and the target's transport alone. */
export async function loadConnector(target: Target): Promise<Connector> {
  const { Connection } = await (loading ??= inSteps(
    () => import(/* webpackExports: ["object"] */ 'zod/v4'),
    () => import(/* webpackExports: [] */ './link'),
    () => import('./connection'),
  ));
  if (target.kind === 'http') {
    const { HttpLink } = await import('./http-link');
    return (options) => new Connection(new HttpLink(target), options);
  }
  const { StdioLink } = await import('./stdio-link');
  return (options) => new Connection(new StdioLink(target, options.log), options);
}
