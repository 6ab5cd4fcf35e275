import fc from 'fast-check';
import assert from 'node:assert/strict';
import { checkScript } from '../../../providers/debug/src/debugger/launch/check-script';
import { checkVariables } from '../../../providers/debug/src/common/variables';
import { forPlatform, parseSettingsFile } from '../../../providers/debug/src/common/configuration';
import { findLaunch, sectionsOf } from '../../../providers/debug/src/debugger/launch/launch-file';
import { scratch } from '../../rig/support';

const source = (label, content) => ({ label, folderName: label, ...sectionsOf(content) });

describe('debug launch configurations', () => {
  it('reads comments and a byte order mark, and names the line of an error', () => {
    assert.deepEqual(parseSettingsFile('\uFEFF{ /* c */ "a": [1,], }'), { content: { a: [1] } });
    assert.match(parseSettingsFile('{\n"a": 1\n"b": 2}').problem, /line 3/);
  });

  it("finds a compound's members at home, in another folder, or by folder", () => {
    const members = ['shared', 'api', { name: 'shared', folder: 'back' }];
    const sources = [
      source('back', { configurations: [{ name: 'shared' }, { name: 'api' }] }),
      source('front', {
        configurations: [{ name: 'shared' }],
        compounds: [{ name: 'all', configurations: members }],
      }),
    ];
    assert.deepEqual(
      findLaunch('all', sources).members.map((each) => each.source.label),
      ['front', 'back', 'back'],
    );
    assert.throws(
      () => findLaunch('shared', sources),
      /Several .*"shared \(back\)", "shared \(front\)"\.$/,
    );
    assert.equal(findLaunch('shared (front)', sources).source.label, 'front');
  });

  it('meets any launch file with a result or an error of its own', () => {
    const item = fc.oneof(
      fc.jsonValue(),
      fc.record({
        name: fc.constant('x'),
        configurations: fc.oneof(fc.jsonValue(), fc.array(fc.jsonValue())),
      }),
    );
    const file = fc.oneof(
      fc.string(),
      fc
        .record({ configurations: fc.array(item), compounds: fc.array(item) })
        .map((each) => JSON.stringify(each)),
    );
    const survives = (text) => {
      try {
        assert.ok(
          findLaunch('x', [source('a', parseSettingsFile(text).content)]).members.length > 0,
        );
      } catch (error) {
        assert.match(error.message, /^(No launch configuration|The compound)/);
      }
    };
    fc.assert(fc.property(file, survives), { seed: 1, numRuns: 200 });
  });

  it("applies the platform's own section", () => {
    const given = { program: 'a', windows: { program: 'a.exe' }, osx: { cwd: '/' } };
    assert.deepEqual(forPlatform(given, 'win32'), { program: 'a.exe' });
    assert.deepEqual(forPlatform(given, 'linux'), { program: 'a' });
  });

  it('refuses variables that would ask the person', () => {
    const inputs = [{ id: 'auto', type: 'command' }];
    const check = (program, activeFile?) => () =>
      checkVariables({ program }, { inputs, activeFile });
    assert.throws(check('${command:PickProcess}'), /would ask/);
    assert.throws(check('${input:other}'), /would ask/);
    assert.throws(check('${fileDirname}'), /needs a file open/);
    assert.doesNotThrow(check('${input:auto} ${command:python.interpreterPath} ${file}', '/a.js'));
  });

  it('calls a program missing only where that is certain', () => {
    const folder = scratch({ 'src/app.js': '' });
    const check = (more) => () =>
      checkScript({ request: 'launch', ...more }, { folder, inputs: [] });
    assert.throws(check({ program: '${workspaceFolder}/app.js' }), /does not exist/);
    assert.throws(check({ cwd: 'gone' }), /not an existing directory/);
    assert.doesNotThrow(check({ program: 'app', cwd: 'src' }));
    assert.doesNotThrow(check({ program: '${env:WHERE}/app.js' }));
    assert.doesNotThrow(check({ program: 'start', runtimeExecutable: 'npm' }));
  });
});
