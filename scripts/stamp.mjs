// Before a release: checks the tag against every version, and writes the repository's address, which
// only the workflow knows, into package.json and the entry for the MCP registry.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { listExtensions, root } from './lib/extensions.js';

const read = (file) => JSON.parse(readFileSync(path.join(root, file), 'utf8'));
const write = (file, value) =>
  writeFileSync(path.join(root, file), `${JSON.stringify(value, null, 2)}\n`);

function fail(why) {
  console.error(why);
  process.exit(2);
}

const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: slug, GITHUB_REF_NAME: tag } = process.env;
if (!server || !slug || !tag)
  fail('Set GITHUB_SERVER_URL, GITHUB_REPOSITORY and GITHUB_REF_NAME, as a workflow does.');

const [manifest, entry] = [read('package.json'), read('plugin/server.json')];
const others = [manifest, entry, ...listExtensions().map((each) => each.manifest)]
  .filter(({ version }) => `v${version}` !== tag)
  .map(({ name = 'plugin/server.json', version }) => `${name} is ${version}`);
if (others.length > 0) fail(`The tag is ${tag}, but ${others.join(', ')}.`);

const url = `${server}/${slug}`;
const mcpName = `io.github.${slug}`;
write('package.json', {
  ...manifest,
  repository: { type: 'git', url: `git+${url}.git` },
  homepage: `${url}#readme`,
  bugs: { url: `${url}/issues` },
  mcpName,
});
mkdirSync(path.join(root, 'dist'), { recursive: true });
write('dist/server.json', { ...entry, name: mcpName, repository: { url, source: 'github' } });
