import assert from 'node:assert/strict';
import path from 'node:path';
import { configurationForCommand } from '../../../providers/debug/src/debugger/launch/command-configuration';
import { readCommand } from '../../../providers/debug/src/debugger/launch/command-words';
import { scratch } from '../../rig/support';

describe('a command to debug', () => {
  it('is read as words, variables and a folder', () => {
    assert.deepEqual(readCommand(`cd 'a b' && CI=1 npx x -t "one two" '*.ts' k=v 2>&1`), {
      words: ['npx', 'x', '-t', 'one two', '*.ts', 'k=v'],
      env: { CI: '1' },
      directory: 'a b',
    });
  });

  it('is refused where a shell or the editor would make something else of it', () => {
    const lines = ['a; b', 'a && b', 'cd x || b', 'a | b', 'a &', 'a > f', 'a $X', 'a "$(b)"'];
    for (const line of [...lines, 'a *.js', 'a {b,c}', 'a ~/b', "a '${file}'", 'A=$B c', 'A=1'])
      assert.throws(() => readCommand(line), /without a shell/, line);
    assert.throws(() => readCommand('a "b'), /cannot be read/);
  });

  it("becomes Python's and Go's attributes", async () => {
    const cwd = scratch({ 'pkg/a.go': '' });
    const pkg = path.join(cwd, 'pkg');
    const configure = (line) => configurationForCommand(line.split(' '), cwd, { debuggers: [] });
    const cases = {
      'pytest -k a': { type: 'debugpy', module: 'pytest', args: ['-k', 'a'] },
      'python -X dev -munittest a': { pythonArgs: ['-X', 'dev'], module: 'unittest', args: ['a'] },
      'python3 a.py -m b': { program: path.join(cwd, 'a.py'), args: ['-m', 'b'] },
      'go run ./pkg -v': { mode: 'debug', program: pkg, cwd, args: ['-v'] },
      'go test -run A ./pkg -count=1 -v': {
        mode: 'test',
        cwd: pkg,
        args: ['-test.run=A', '-test.count=1', '-test.v'],
      },
    };
    for (const [line, expected] of Object.entries(cases)) {
      const configuration = await configure(line);
      assert.deepEqual(configuration, { ...configuration, ...expected }, line);
    }
    for (const line of ['go test ./...', 'go test -race', 'go test -race ./pkg', 'go build'])
      await assert.rejects(configure(line), /For more, give config/, line);
    await assert.rejects(configure('python -u'), /a script, or a module/);
  });
});
