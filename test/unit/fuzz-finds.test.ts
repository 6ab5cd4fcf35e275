// What `npm run fuzz` has found.
import { expandVariables } from '@vscode-mcp/base';
import assert from 'node:assert/strict';
import { toml } from '../../core/src/cli/connect/toml-format';
import { callerOf, newSessionId } from '../../core/src/protocol/endpoint/session';
import { requestIdIn } from '../../core/src/protocol/endpoint/stdio';
import { readLine } from '../../core/src/window/rules/shell-line';
import { parseSettingsFile } from '../../providers/debug/src/common/configuration';
import { parseConfigFile } from '../../providers/external-mcp/src/config/config-file';
import { parseEntry } from '../../providers/external-mcp/src/config/entry';
import { Variables } from '../../providers/external-mcp/src/config/variables';
import { syntaxOf } from './ide/languages';
import { pathFilter, queryArguments } from '../../providers/ide/src/search/patterns';
import { mentionsIn } from '../../providers/ide/src/uses/mentions';
import { marker, MarkerScanner } from '../../providers/terminal/src/shells/markers';
import { rulesIn, verdictOf } from '../rig/rules';

const MANY = 200_000;

describe('found by fuzzing', () => {
  const settingsIn = (text, family = 'typescript') =>
    mentionsIn(text.split('\n'), 'name', syntaxOf(family)).map(({ setting }) => setting);

  it('a name in a template may be code after a stray brace or an inner template', () => {
    assert.deepEqual(settingsIn('f"}} {name} name"', 'python'), ['perhaps', 'prose']);
    assert.deepEqual(settingsIn("`${'}' + name}`"), ['perhaps']);
    assert.deepEqual(settingsIn('`${a ? `b` : name} name`; `a name`'), [
      'perhaps',
      'prose',
      'prose',
    ]);
  });

  it('code after thousands of unclosed comments or strings is still code', () => {
    for (const unit of ['/* ', '\\"', '\\`'])
      assert.deepEqual(settingsIn(`${unit.repeat(MANY)}\nname`), ['code']);
  });

  it('thousands of unclosed variables stay as they are', () => {
    const text = '${a'.repeat(MANY);
    assert.ok(expandVariables(text, () => 'x') === text);
  });

  it('an unknown variable is not put down to a missing folder', () => {
    const variables = new Variables({ env: {}, home: '/', folder: '/w', platform: 'linux' });
    for (const text of ['${workspaceFolders}', '${env:workspaceFolder}'])
      assert.throws(() => variables.expand(text), /is not set/);
  });

  it('a line of shell that nests without end is given up, and so asked about', () => {
    for (const line of [
      '$((sh \n'.repeat(14_000),
      '${ '.repeat(30_000),
      'env '.repeat(20_000),
      'find -exec '.repeat(20),
      'find -exec '.repeat(9000),
    ])
      assert.ok(readLine(line, 'bash').isOpaque);
    assert.ok(!readLine(`${'env '.repeat(8)}ls`, 'bash').isOpaque);
  });

  it('an unknown flag is not lost after thousands of arguments', () => {
    const rules = rulesIn(process.cwd(), { find: 'allow' });
    for (const count of [900, 45_000])
      assert.equal(verdictOf(rules, `find ${'a '.repeat(count)}-delete`), 'open');
  });

  it('the neighbours in an inline TOML table keep their values and types', () => {
    const rest = 'a = 1.0, b = -0.0, c = inf, d = 1, e = "\\u007f"';
    assert.equal(
      toml.set(`s = { ${rest} }\n`, 's', 'ours', { n: 2 }),
      `s = { ${rest}, ours = { n = 2 } }\n`,
    );
  });

  it('a pattern of thousands of unclosed brackets is passed on', () => {
    const query = '['.repeat(MANY);
    assert.ok(queryArguments(query, true, true).includes(`--regexp=${query}`));
  });

  it('a search may be limited to /', () => {
    assert.ok(pathFilter('/', '/none')('a/b.ts'));
  });

  it('a marker of the greatest length is found in pieces, and a false one holds up no output', () => {
    const value = 'x'.repeat(8192);
    const scanner = new MarkerScanner('key');
    const pieces = [marker('key', 'cwd', value).slice(0, -1), '\x07'];
    assert.deepEqual(
      pieces.flatMap((piece) => scanner.scan(piece)),
      [{ kind: 'cwd', value }],
    );
    assert.deepEqual(scanner.scan('\x1b]7733;key;\x07text'), ['\x1b]7733;key;\x07text']);
  });

  it("a part of a refused line's id is not its id", () => {
    assert.equal(requestIdIn(['{"id":1.5,', '']), 1.5);
    assert.equal(requestIdIn(['{"id":-1,', '']), -1);
    assert.equal(requestIdIn(['{"id":12', '']), undefined);
  });

  it("a client's long name is cut between characters", () => {
    const { name } = callerOf(newSessionId(`a${'🌍'.repeat(200)}`), new URLSearchParams());
    assert.match(name, /^a🌍+$/u);
  });

  it('an object is no OAuth client id', () => {
    assert.throws(
      () => parseEntry({ url: 'x', oauth: { clientId: {} } }),
      /"clientId" must be a string/,
    );
  });

  it('a file that is nested too deeply is called so', () => {
    const text = '{"a":'.repeat(50_000);
    assert.throws(() => parseConfigFile(Buffer.from(text)), /nested too deeply/);
    assert.match(parseSettingsFile(text).problem, /nested too deeply/);
  });
});
