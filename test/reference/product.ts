import { PROVIDERS } from '../../core/src/cli/extensions';
import { listExtensions } from '../../scripts/lib/extensions';

export { PROVIDERS };

export function manifests() {
  return ['host', ...PROVIDERS].map((name) => listExtensions([name])[0].manifest);
}

export function settingsOf({ contributes }) {
  return [contributes?.configuration ?? []]
    .flat()
    .flatMap(({ properties }) => Object.entries<Record<string, unknown>>(properties));
}

/** Each provider's tools as a client lists them, found by leaving the others out. */
export async function toolsByProvider(window) {
  const ids = ['core', ...PROVIDERS.flatMap((name) => (name === 'debug' ? ['run', name] : name))];
  const groups = {};
  for (const id of ids) {
    const query = `?${ids
      .filter((other) => other !== id)
      .map((other) => `without=${other}`)
      .join('&')}`;
    groups[id] = (await (await window.connect({ query })).client.listTools()).tools;
  }
  return groups;
}
