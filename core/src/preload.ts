import { inSteps } from '@vscode-mcp/kit';

/** Loads the core's libraries bit by bit. At once, they would hold the event loop for 200 ms. */
export async function preload(): Promise<void> {
  const schemas = await inSteps(() => import('./pipeline/json-schema'));
  const sample = { type: 'object', properties: { name: { type: 'string' } } } as const;
  await inSteps(
    // The first use of each compiles much of the library.
    () => schemas.compileSchema(sample),
    () => schemas.schemaProblem(sample),
    () => import(/* webpackExports: ["object"] */ 'zod/v4'),
    () => import(/* webpackExports: [] */ './mcp/shapes'),
    () => import(/* webpackExports: [] */ './link/dial'),
    () => import(/* webpackExports: [] */ './endpoint/endpoint'),
    () => import(/* webpackExports: [] */ './composition'),
  );
}
