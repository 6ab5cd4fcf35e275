import assert from 'node:assert/strict';
import path from 'node:path';
import {
  MAX_FILE_BYTES,
  MAX_SERVERS,
  parseConfigFile,
  readConfigFile,
} from '../../../providers/external-mcp/src/config/config-file';
import { slow } from '../../rig/slow';
import { scratch } from '../../rig/support';

describe('reading a file of servers', () => {
  const parse = (content) => parseConfigFile(Buffer.from(content));
  const servers = { café: { command: 'run', args: ['🌍'] } };
  const text = JSON.stringify({ mcpServers: servers }, null, 2);
  const utf16 = (content) => Buffer.from(content, 'utf16le');

  const forms = {
    'a byte-order mark': `\ufeff${text}`,
    CRLF: text.replaceAll('\n', '\r\n'),
    'UTF-16': utf16(`\ufeff${text}`),
    'UTF-16 with no mark': utf16(text),
    'big-endian UTF-16': utf16(`\ufeff${text}`).swap16(),
    'big-endian UTF-16 with no mark': utf16(text).swap16(),
    'comments and trailing commas': `// a\n${text.replace('"🌍"', '"🌍", /* b */')}`,
    "the editor's own keys": JSON.stringify({ inputs: [], servers, sandbox: {} }),
    'both keys': JSON.stringify({ mcpServers: servers, servers: { café: {} } }),
  };
  for (const [form, content] of Object.entries(forms)) {
    it(`takes ${form}`, () => assert.deepEqual(parse(content).servers, servers));
  }

  it('finds no servers in an empty file', () => {
    for (const empty of ['', ' \n', '\ufeff', '// later', '{}', '{"mcpServers":null}']) {
      assert.deepEqual(parse(empty).servers, {});
    }
  });

  it('keeps a number as it was typed', () => {
    const { a } = parse('{"servers":{"a":[1.10, 12345678901234567890]}}').servers;
    assert.deepEqual(a, ['1.10', '12345678901234567890']);
  });

  it('warns of a repeated name', () => {
    const { servers, warnings } = parse('{"servers":{"a":"x",\n"a":"y"}}');
    assert.deepEqual(servers, { a: 'y' });
    assert.match(warnings[0], /^line 2, column 1: "a" is repeated/);
  });

  it('names the line and column of a fault', () => {
    const faults: [string | Buffer, RegExp][] = [
      ['{\r\n"servers": {}\r\n  "b": 1}', /line 3, column 3: comma expected/],
      ['{"servers":{"a":{"command":"C:\\Users"}}}', /line 1, column 28: .*backslash twice/],
      [Buffer.from('{\n"é":1}', 'latin1'), /line 2, column 2: this is not UTF-8/],
      ['{"servers":{"a":NaN}}', /line 1, column 17: NaN is not JSON/],
      ['[]', /line 1, column 1: expected \{ "mcpServers"/],
      ['{"mcpServers": []}', /line 1, column 2: expected/],
      ['{\n "mcpservers": {}}', /line 2, column 2: expected/],
    ];
    for (const [content, message] of faults) assert.throws(() => parse(content), message);
  });

  slow(() => {
    it('takes a file up to its limits, and none past them', async () => {
      const many = (length) => JSON.stringify({ servers: { ...Array(length).fill({}) } });
      assert.equal(Object.keys(parse(many(MAX_SERVERS)).servers).length, MAX_SERVERS);
      assert.throws(() => parse(many(MAX_SERVERS + 1)), /over 100 servers/);

      const folder = scratch({
        full: text.padEnd(MAX_FILE_BYTES - 3),
        over: ' '.repeat(MAX_FILE_BYTES + 1),
      });
      assert.deepEqual((await readConfigFile(path.join(folder, 'full'))).servers, servers);
      await assert.rejects(readConfigFile(path.join(folder, 'over')), /limit of 1 MiB/);
      await assert.rejects(readConfigFile(folder), /not a regular file/);
    });
  });
});
