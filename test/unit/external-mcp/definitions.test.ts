import fc from 'fast-check';
import assert from 'node:assert/strict';
import path from 'node:path';
import { defineServers } from '../../../providers/external-mcp/src/config/definitions';
import { Variables } from '../../../providers/external-mcp/src/config/variables';
import { consentRequest, needsConsent } from '../../../providers/external-mcp/src/consent-request';

const folder = { name: 'p', path: '/p' };
const surroundings = {
  env: { TOKEN: 'secret-value', EMPTY: '', NESTED: '${TOKEN}', PWD: '/elsewhere' },
  home: '/home/u',
  platform: 'linux' as const,
  stateFolder: '/home/u/.vscode-mcp',
  hubPort: 27681,
};
const file = (label, servers) => ({ label, file: `/p/${label}`, folder, servers });
const define = (own, ...files) =>
  defineServers({ label: 'settings', folder, servers: own }, files, surroundings);
const plan = (entry) => Object(define({ a: entry })[0].plan);

describe('server definitions', () => {
  it('lets a whole entry replace a weaker one, even to turn it off', () => {
    const weak = { command: 'weak', env: { A: '1' } };
    const definitions = define(
      { a: { command: 'own' }, d: { disabled: true } },
      file('weak', { a: weak, b: weak, c: weak, d: weak, constructor: weak }),
      file('strong', { a: weak, b: { command: 'strong' }, c: { disabled: true } }),
    );
    assert.deepEqual(
      definitions.map(({ name, source, plan }) => `${name} ${source.label} ${plan.kind}`),
      ['a settings run', 'd settings off', 'b strong run', 'c strong off', 'constructor weak run'],
    );
    assert.deepEqual(Object(definitions[2].plan).written.env, {});
  });

  it('turns numbers and booleans into text, and expands ~ and variables', () => {
    const entry = {
      command: '~/bin/x',
      args: [8080, true, '~', '~other', 'a~/b', '${workspaceFolder}/src'],
      env: { A: false, B: '${TOKEN}', C: null },
      cwd: 'sub',
      constructor: 'unknown',
    };
    assert.deepEqual(plan(entry).resolve(), {
      kind: 'stdio',
      command: '/home/u/bin/x',
      args: ['8080', 'true', '/home/u', '~other', 'a~/b', '/p/src'],
      env: { A: 'false', B: 'secret-value', PWD: path.resolve('/p/sub'), CLAUDE_PROJECT_DIR: '/p' },
      cwd: path.resolve('/p/sub'),
    });
    assert.deepEqual(plan(entry).ignoredFields, ['constructor']);
  });

  it('says what is wrong with a bad entry', () => {
    const faults: [unknown, RegExp][] = [
      ['npx server', /must be an object/],
      [{}, /needs a "command" or a "url"/],
      [{ command: ['a'] }, /command must be a string/],
      [{ command: 'a', args: '-y' }, /args must be an array/],
      [{ command: 'a', args: [['b']] }, /args must hold only/],
      [{ command: 'a', env: ['A=1'] }, /env must be an object/],
      [{ command: 'a', env: { 'A=1': '' } }, /not a variable name/],
      [{ command: 'a', env: { A: 'b\0' } }, /NUL character/],
      [{ command: 'a', disabled: 'true' }, /disabled must be a boolean/],
      [{ command: 'a', url: 'http://b' }, /both "command" and "url"/],
      [{ command: 'a', type: 'http' }, /needs a "url"/],
      [{ url: 'ws://b', type: 'ws' }, /type must be one of/],
      [{ url: 'localhost:3000/${TOKEN}' }, /full http.*\$\{TOKEN\}$/],
      [{ command: '${input:key}' }, /\$\{input:key\} is not among the "inputs"/],
      [{ command: '${command:pick}' }, /\$\{command:pick\} is not supported/],
      [{ command: 'a', sandboxEnabled: true }, /asks for a sandbox/],
      [{ url: 'http://b', oauth: { callbackPort: 'any' } }, /must be a port/],
    ];
    for (const [entry, reason] of faults) assert.match(plan(entry).reason, reason);
  });

  it('skips our own bridge and hub, and nothing that only resembles them', () => {
    const own = [
      { command: 'vscode-mcp', args: ['bridge', '--session', '${UNSET}'] },
      { command: 'npx', args: ['-y', 'vscode-mcp@latest', 'bridge'] },
      { command: 'C:\\npm\\vscode-mcp.cmd', args: ['bridge'] },
      { command: 'sh', args: ['-c', 'node "/a b/vscode-mcp.js" bridge'] },
      { command: '~/.vscode-mcp/bin/vscode-mcp' },
      { url: 'http://localhost:27681/mcp', headers: { Authorization: 'Bearer ${UNSET}' } },
    ];
    const others = [
      { command: 'npx', args: ['other-vscode-mcp', 'bridge'] },
      { command: 'files', args: ['/src/vscode-mcp', '~/.vscode-mcp'] },
      { url: 'http://localhost:27682/mcp' },
    ];
    for (const entry of own) assert.match(plan(entry).reason, /^Skipped/);
    for (const entry of others) assert.equal(plan(entry).kind, 'run');
  });
});

describe('variables in an entry', () => {
  const expand = (text, scope = {}) =>
    new Variables({ ...surroundings, folder: '/p', ...scope }).expand(text);

  it('expands each form once', () => {
    const cases = {
      'a${TOKEN}b${env:TOKEN}': 'asecret-valuebsecret-value',
      '${EMPTY}|${EMPTY:-d}|${UNSET:-}|${TOKEN:-d}': '|d||secret-value',
      '${UNSET:-${TOKEN}/x} ${UNSET:-{"a":1}} ${input:-d}': 'secret-value/x {"a":1} d',
      '${PWD} ${env:PWD} ${CLAUDE_PROJECT_DIR:-.}': '/p /p /p',
      '${NESTED}': '${TOKEN}',
      '${userHome} ${workspaceFolderBasename}': '/home/u p',
      '$TOKEN ${1} ${A%b} ${': '$TOKEN ${1} ${A%b} ${',
    };
    for (const [text, value] of Object.entries(cases)) assert.equal(expand(text), value);
  });

  it('names a variable that has no value, and ignores case only on Windows', () => {
    assert.throws(() => expand('${token}'), /variable token is not set/);
    assert.throws(() => expand('${toString}'), /variable toString is not set/);
    assert.throws(() => expand('${workspaceFolder}', { folder: undefined }), /no folder is open/);
    assert.equal(expand('${token}', { platform: 'win32' }), 'secret-value');
  });

  it('hides a value from 8 characters on', () => {
    const variables = new Variables({ ...surroundings, env: { A: '7654321', B: 'abcdefgh' } });
    assert.equal(variables.redact(variables.expand('${A} ${B}')), '7654321 ${B}');
  });
});

describe('the request for consent', () => {
  const request = (servers) =>
    consentRequest(define({}, file('.mcp.json', servers)).filter(needsConsent), new Set());
  const lines = (entry) => request({ a: entry }).detail.split('\n').slice(3);

  it('shows every value, with variables as they were written', () => {
    assert.deepEqual(
      lines({ command: 'x', args: ['a b', ''], env: { K: '${TOKEN}' }, cwd: '../q' }),
      ['Command: x "a b" ""', 'Environment: K=${TOKEN}', `Folder: ${path.resolve('/q')}`],
    );
    assert.deepEqual(lines({ url: 'https://h/${TOKEN}', headers: { Key: '${TOKEN}' } }), [
      'URL: https://h/${TOKEN}',
      'Header: Key: ${TOKEN}',
    ]);
    assert.equal(
      lines({ command: 'x', cwd: 'a/${TOKEN}/..' })[1],
      `Folder: /p${path.sep}a/\${TOKEN}/..`,
    );
  });

  it('lets no value hide, or pass for another line', () => {
    const [command] = lines({ command: 'x', args: ['a\nFolder: /', '\u202eb', 'c   d', '" "'] });
    assert.equal(
      command,
      String.raw`Command: x "a\nFolder: /" "\u{202e}b" "c \u{20}\u{20}d" "\" \""`,
    );
  });

  it('shows different arguments differently', () => {
    const args = fc.array(fc.string({ unit: fc.constantFrom(...'n "\\\n'), maxLength: 2 }), {
      maxLength: 2,
    });
    const shown = new Map();
    for (const sample of fc.sample(args, { seed: 1, numRuns: 500 })) {
      const [line] = lines({ command: 'x', args: sample });
      assert.deepEqual(shown.get(line) ?? sample, sample);
      shown.set(line, sample);
    }
  });

  it('has the fingerprint that released versions stored', () => {
    assert.deepEqual(request({ a: { command: 'x' }, b: { url: 'http://h' } }).parts, [
      String.raw`["[\"/p\",\"a\"]","/p",{"kind":"stdio","command":"x","args":[],"env":{},"cwd":"."}]`,
      String.raw`["[\"/p\",\"b\"]","/p",{"kind":"http","url":"http://h","headers":{}}]`,
    ]);
  });

  it('has another fingerprint for any change, and holds no secret', () => {
    const entry = { command: 'x', args: ['a', 'b'], env: { K: '${TOKEN}' } };
    const changes = [{}, { command: 'y' }, { args: ['a b'] }, { env: {} }, { cwd: 'q' }];
    const fingerprints = changes.map(
      (change) => request({ a: { ...entry, ...change } }).fingerprint,
    );
    assert.equal(new Set(fingerprints).size, changes.length);
    assert.doesNotMatch(fingerprints[0], /secret/);
    assert.equal(
      request({ a: entry, b: entry }).fingerprint,
      request({ b: entry, a: entry }).fingerprint,
    );
  });
});
