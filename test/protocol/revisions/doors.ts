import { until } from '../../rig/support';

/** Every way to a window, in each revision. The hub is another window, so that a link is crossed. */
export const WAYS = ['window', 'hub', 'bridge'].flatMap((door) =>
  [false, true].map((isStateless) => ({
    title: `at the ${door}, ${isStateless ? 'in 2026-07-28' : 'with a handshake'}`,
    isStateless,
    door,
    async open(site, tools = []) {
      const hub = door === 'hub' && (await site.window());
      const window = await site.window({ tools });
      if (hub)
        await until(
          'the window to join',
          () =>
            hub.runtime.mesh.windows().length === 2 &&
            window.runtime.mesh.status.role === 'satellite',
        );
      const connect = (more = {}) => {
        const options = { isStateless, ...more };
        if (door === 'window') return window.connect(options);
        if (door === 'hub') return site.hubAgent({ query: `?session_id=${window.id}`, ...options });
        return site.bridge({ cwd: window.folder, ...options });
      };
      return { window, connect };
    },
  })),
);

/** One request of 2026-07-28, as it goes over the wire. */
export function post(
  { port, token },
  method,
  params = {},
  { signal = undefined, query = '' } = {},
) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
    'io.modelcontextprotocol/clientInfo': { name: 'raw', version: '1' },
    ...params._meta,
  };
  return fetch(`http://127.0.0.1:${port}/mcp${query}`, {
    method: 'POST',
    signal,
    headers: {
      Authorization: `Bearer ${token}`,
      'Content-Type': 'application/json',
      Accept: 'application/json',
      'MCP-Protocol-Version': '2026-07-28',
      'Mcp-Method': method,
      ...(params.name && { 'Mcp-Name': params.name }),
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: `${Math.random()}`,
      method,
      params: { ...params, _meta },
    }),
  });
}
