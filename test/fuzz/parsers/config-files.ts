import fc from 'fast-check';
import assert from 'node:assert/strict';
import { findLaunch, sectionsOf } from '../../../providers/debug/src/debugger/launch/launch-file';
import { parseSettingsFile } from '../../../providers/debug/src/common/configuration';
import { parseConfigFile } from '../../../providers/external-mcp/src/config/config-file';
import { parseEntry } from '../../../providers/external-mcp/src/config/entry';
import { damaged, floods, unlessRefused } from '../inputs';

const SERVERS =
  '{\n  // note\n  "mcpServers": { "a": { "command": "x", "args": [1.10, "é"] }, },\n}';
const LAUNCH = `{ "configurations": [{ "name": "a" }],
  "compounds": [{ "name": "x", "configurations": ["a", { "name": "a", "folder": "f" }] }] }`;
const brackets = floods(...'{}[],:"1 \n\\', '"a":', '{"a":', '/*', '//', '{"servers":');
const FIELDS =
  'type command args env cwd envFile url headers headersHelper oauth disabled __proto__';

export default {
  'reads a file of servers, or says where it is broken': fc.property(
    fc.oneof(damaged(fc.constant(SERVERS)), brackets),
    fc.constantFrom<BufferEncoding>('utf8', 'utf16le', 'latin1'),
    (text, encoding) => {
      unlessRefused(/^line \d+, column \d+: |^it is nested too deeply/, () =>
        parseConfigFile(Buffer.from(text, encoding)),
      );
    },
  ),

  "reads a server's entry into strings, or says what is wrong with it": fc.property(
    fc.dictionary(
      fc.constantFrom(...FIELDS.split(' ')),
      fc.oneof(
        fc.constantFrom('x', 'http', 'sse', ['a', 1], { A: null, B: 1 }),
        fc.dictionary(
          fc.constantFrom('clientId', 'scopes', 'toString'),
          fc.jsonValue({ maxDepth: 1 }),
        ),
        fc.constantFrom({ clientId: { toString: 1 } }, [{}]),
        fc.jsonValue({ maxDepth: 2 }),
      ),
      { maxKeys: 3 },
    ),
    fc.constantFrom({ command: 'x' }, { url: 'x' }),
    (fields, start) => {
      const raw = JSON.parse(JSON.stringify({ ...start, ...fields }));
      const { target } = unlessRefused(/^(In its|Its entry)/, () => parseEntry(raw)) ?? {};
      const { isSse: _, ...rest } = (target ?? {}) as Record<string, unknown>;
      for (const value of Object.values(rest).flatMap((each) =>
        typeof each === 'object' ? Object.values(each) : each,
      ))
        assert.ok(typeof value === 'string' && !value.includes('[object '), String(value));
    },
  ),

  'meets any launch file with a result or an error of its own': fc.property(
    fc.oneof(damaged(fc.constant(LAUNCH)), brackets),
    (text) => {
      const source = {
        label: 'f',
        folderName: 'f',
        ...sectionsOf(parseSettingsFile(text).content),
      };
      const found = unlessRefused(/^(No launch configuration|The compound)/, () =>
        findLaunch('x', [source]),
      );
      assert.ok(!found || found.members.length > 0);
    },
  ),
};
