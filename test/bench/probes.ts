import { LONGEST_HOLD_MS, reportValue } from './measure';

/** Runs `work`, and reports how long the extension host's event loop was held, and its added memory. */
export async function underLoad(window, { name, memoryLimitMb = undefined }, work) {
  await window.run((_vscode, _, { require, state }) => {
    const delay = require('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });
    const probe = (state.probe = { delay, before: process.memoryUsage.rss(), peak: 0 });
    probe.timer = setInterval(
      () => (probe.peak = Math.max(probe.peak, process.memoryUsage.rss())),
      20,
    );
    delay.enable();
  });
  await work();
  const { heldMs, addedMb } = await window.run((_vscode, _, { state: { probe } }) => {
    clearInterval(probe.timer);
    probe.delay.disable();
    return { heldMs: probe.delay.max / 1e6, addedMb: Math.max(probe.peak - probe.before, 0) / 1e6 };
  });
  reportValue({
    name: `${name}: longest hold from any cause`,
    value: heldMs,
    unit: 'ms',
    limit: LONGEST_HOLD_MS,
  });
  if (memoryLimitMb)
    reportValue({
      name: `${name}: added memory`,
      value: addedMb,
      unit: 'MB',
      limit: memoryLimitMb,
    });
}

/** Registers `count` tools in the window: `noop`, `noop_1`, ... Each returns `size` bytes. */
export function provideNoops(window, count = 1) {
  return window.run((vscode, count, { context, state }) => {
    state.noops?.dispose();
    const tools = Array.from({ length: count }, (_, at) => ({
      name: at === 0 ? 'noop' : `noop_${at}`,
      description: 'Does nothing, and says so at about the length of a real description of a tool.',
      effect: 'read',
      inputSchema: {
        type: 'object',
        properties: { size: { type: 'integer', description: 'Bytes to return.' } },
      },
      run: ({ size = 2 }) => ({ content: [{ type: 'text', text: 'x'.repeat(size) }] }),
    }));
    const api = vscode.extensions.getExtension('vscode-mcp.host').exports.getAPI(1);
    state.noops = api.registerProvider(context.extension, {
      id: 'noops',
      label: 'No-ops',
      provideTools: () => tools,
    });
  }, count);
}
