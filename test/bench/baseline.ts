import { Agent } from '../rig/agent';

/**
 * Starts a bare SDK server in the window's extension host, and connects a client to it.
 * `makeTools(vscode, arg, { require, state })` runs there, as in `window.run`, and returns
 * `{ toolName: async (input) => text }`.
 */
export async function connectBareServer(window, makeTools, arg?) {
  const port = await window.run(
    (vscode, { source, arg }, driver) => {
      const tools = new Function('__name', `return ${source}`)((value) => value)(
        vscode,
        arg,
        driver,
      );
      return driver.require('../../bare-server').listen(tools);
    },
    { source: String(makeTools), arg },
  );
  return Object.assign(await Agent.connect({ port }), { port });
}
