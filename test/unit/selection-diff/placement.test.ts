import assert from 'node:assert/strict';
import { placeDiff } from '../../../providers/selection-diff/src/diff/placement';

/** Groups from left to right; `*` marks the active one. */
function place(layout, takeFocus = false) {
  const groups = layout
    .split(' ')
    .map((name) => ({ isActive: name.endsWith('*'), shows: name.replace('*', '') }));
  const { index, behind } = placeDiff(groups, takeFocus);
  return behind ? `behind ${index}` : index;
}

describe('placing a diff', () => {
  it('covers neither the active editor nor a terminal', () => {
    assert.equal(place('other*'), 1);
    assert.equal(place('other* terminal'), 2);
    assert.equal(place('other terminal*'), 0);
    assert.equal(place('terminal*', true), 1);
  });

  it('fills an empty group, and keeps diffs together', () => {
    assert.equal(place('nothing*'), 0);
    assert.equal(place('other* other diff'), 'behind 2');
  });

  it('waits behind a diff that the person may be reading', () => {
    assert.equal(place('other diff*'), 'behind 1');
    assert.equal(place('other* diff', true), 'behind 1');
  });

  it('uses the active group when it is to take the keyboard', () => {
    assert.equal(place('other other*', true), 1);
  });
});
