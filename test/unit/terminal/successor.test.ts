import assert from 'node:assert/strict';
import { bash, sh } from '../../../providers/terminal/src/shells/posix';
import { successorOf } from '../../../providers/terminal/src/shells/successor';

describe("what a start-up file puts in the shell's place", () => {
  const args = ['--rcfile', '/ours', '-i'];
  const own = ['/bin/bash', ...args];
  const of = (now, ...jobs) => successorOf({ path: '/bin/bash', dialect: bash }, args, now, jobs);

  it('is what it became, or a shell or multiplexer that it runs', () => {
    assert.equal(of(['-zsh']), 'zsh');
    assert.equal(of(['bash', '--norc']), 'bash');
    assert.equal(of(own, ['fish', '-l']), 'fish');
    assert.equal(of(own, ['tmux', 'attach']), 'tmux');
  });

  it('is nothing for a question, a subshell, a script or a wrapper', () => {
    assert.equal(of(own, ['ssh-add'], own, ['sh', '/opt/update']), undefined);
    assert.equal(of([]), undefined);
    assert.equal(
      successorOf({ path: '/opt/enter', dialect: sh }, [], ['dash', '-i'], []),
      undefined,
    );
  });
});
