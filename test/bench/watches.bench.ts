import { stateless } from '../fixtures/external-mcp/servers';
import { Harness } from '../protocol/external-mcp/harness';
import { Site } from '../rig/site';
import { reportValue } from './measure';

const days = (count, from = 0) => Array.from({ length: count }, (_, at) => `day://${from + at}`);

const LOADS = {
  '1 stream of 250': [days(250)],
  '1 stream of 1,000': [days(1000)],
  '20 streams of the same 1,000': Array(20).fill(days(1000)),
  '20 streams of 1,000 different': Array.from({ length: 20 }, (_, at) => days(1000, at * 1000)),
};

/** The window and its client share this process, so the figure is the CPU time of both. */
export default async function () {
  await cpuMs([days(1000)]);
  for (const [load, streams] of Object.entries(LOADS)) {
    const name = `CPU to watch and release an external server's resources: ${load}`;
    reportValue({ name, value: await cpuMs(streams), unit: 'ms', limit: 1000 });
  }
}

async function cpuMs(streams) {
  const site = await Site.create();
  const harness = new Harness({ a: stateless('a') });
  try {
    const window = await site.window();
    await harness.offerIn(window);
    const agent = await window.connect({ isStateless: true });
    // A request to the server waits for the subscriptions before it.
    const settle = () => agent.client.readResource({ uri: 'note://a' });
    await settle();
    const start = process.cpuUsage();
    const stops = [];
    // A stream that is over the limit is refused, and what that costs counts.
    for (const uris of streams) stops.push(await agent.listen(uris).catch(() => undefined));
    await settle();
    for (const stop of stops) await stop?.();
    await settle();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  } finally {
    await harness.manager.dispose();
    await site.dispose();
  }
}
