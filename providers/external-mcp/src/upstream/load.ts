import { inSteps } from '@vscode-mcp/kit';
import type { connect } from './connect';

export type Connector = typeof connect;

let loading: Promise<{ connect: Connector }> | undefined;

/** Brings in the SDK, which a window with no servers never loads. */
export async function loadConnector(): Promise<Connector> {
  loading ??= inSteps(
    () => import(/* webpackExports: ["object"] */ 'zod/v4'),
    () => import(/* webpackExports: ["ResultSchema"] */ '@modelcontextprotocol/core'),
    () => import(/* webpackExports: [] */ './link'),
    () => import('./connect'),
  );
  return (await loading).connect;
}
