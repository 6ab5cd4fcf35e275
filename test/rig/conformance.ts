import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CODE_SERVER_VERSION, codeServer } from '../../scripts/lib/programs';
import { root, scratch } from './support';

const SUITE = path.join(root, 'node_modules/@modelcontextprotocol/conformance');

export const REVISIONS = ['2025-11-25', '2026-07-28'];

/** The scenarios that a revision requires of a `server` or a `client`. */
export function required(role, revision) {
  const text = fs.readFileSync(path.join(SUITE, `requirements/${revision}.yaml`), 'utf8');
  return new RegExp(`^${role}:\\n((?:  - .*\\n)+)`, 'm').exec(text)[1].match(/(?<=- ).*/g);
}

/** Runs the official suite, and gives a function that reads one scenario's checks. */
export async function runSuite(args) {
  const results = scratch();
  // It needs the editor's newer Node, and exits 1 for the scenarios that do not apply.
  const command = [path.join(SUITE, 'dist/index.js'), ...args, '-o', results];
  await new Promise((resolve) =>
    execFile(codeServer(CODE_SERVER_VERSION).node, command, { maxBuffer: 1e8 }, resolve),
  );
  const folders = fs.readdirSync(results, { recursive: true });
  return (scenario) => {
    const pattern = new RegExp(`^(server-)?${scenario}-\\d{4}-[^/]*$`);
    const folder = folders.find((name) => pattern.test(name));
    return JSON.parse(fs.readFileSync(path.join(results, folder, 'checks.json'), 'utf8'));
  };
}

/** @param excused The ids of checks that must fail, each for a reason that the docs give. */
export function assertPassed(checks, excused = []) {
  const failed = checks.filter(({ status }) => ['FAILURE', 'WARNING'].includes(status));
  assert.deepEqual(
    failed.map(({ id }) => id),
    excused,
    failed
      .map(({ id, errorMessage, description }) => `${id}: ${errorMessage ?? description}`)
      .join('\n'),
  );
  assert.ok(checks.some(({ status }) => status === 'SUCCESS'));
}
