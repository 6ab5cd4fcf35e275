import assert from 'node:assert/strict';
import { placeDiff } from '../../../providers/selection-diff/src/diff/placement';

/** Groups from left to right; `*` marks the active one. */
function place(layout, takeFocus = false) {
  const groups = layout
    .split(' ')
    .map((name) => ({ isActive: name.endsWith('*'), shows: name.replace('*', '') }));
  const { index, as, isQueued } = placeDiff(groups, takeFocus);
  return `${as} ${index}${isQueued ? ', queued' : ''}`;
}

describe('placing a diff', () => {
  it('covers neither the active editor nor a terminal', () => {
    assert.equal(place('other*'), 'in front 1');
    assert.equal(place('other* terminal'), 'in front 2');
    assert.equal(place('other terminal*'), 'in front 0');
    assert.equal(place('terminal*', true), 'focused 1');
  });

  it('fills an empty group, behind a file that the person may be opening there', () => {
    assert.equal(place('nothing*'), 'behind 0');
    assert.equal(place('nothing*', true), 'focused 0');
  });

  it('keeps diffs together, and waits behind one that the person may be reading', () => {
    assert.equal(place('other* other diff'), 'behind 2, queued');
    assert.equal(place('other diff*'), 'behind 1, queued');
    assert.equal(place('other* diff', true), 'behind 1, queued');
  });

  it('uses the active group when it is to take the keyboard', () => {
    assert.equal(place('other other*', true), 'focused 1');
  });
});
