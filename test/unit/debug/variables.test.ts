import assert from 'node:assert/strict';
import { ExceptionFilters } from '../../../providers/debug/src/debugger/internals/exception-filters';
import { renderLocals, renderScopes } from '../../../providers/debug/src/debugger/values/scopes';
import { MAX_FRAMES, renderStack } from '../../../providers/debug/src/debugger/report/stack';
import {
  MAX_VALUE_CHARACTERS,
  MAX_VARIABLES,
  PAGE_SIZE,
} from '../../../providers/debug/src/debugger/values/variables';
import { conversations } from './sessions';

const leaves = (count) =>
  Array.from({ length: count }, (_, n) => ({ name: `${n}`, value: 'v', variablesReference: 0 }));
const object = (name, variablesReference, more = {}) => ({
  name,
  value: `{${variablesReference}}`,
  variablesReference,
  ...more,
});

/** Renders a frame whose local scope is reference 1. */
async function render(childrenOf, depth = 1) {
  const asked = [];
  const scopes = [object('Locals', 1), object('Globals', -1, { expensive: true })];
  const answer = (command, { variablesReference, filter }) => {
    if (command === 'scopes') return { scopes };
    asked.push(variablesReference);
    return { variables: childrenOf(variablesReference, filter) };
  };
  const { adapter } = conversations().open({ answer });
  return { text: await renderScopes(adapter, 0, depth, adapter.pauses.handles), asked };
}

describe('debug variables', () => {
  it('pages children past the limit', async () => {
    assert.doesNotMatch((await render(() => leaves(PAGE_SIZE))).text, /more not shown/);
    assert.match(
      (await render(() => leaves(PAGE_SIZE + 1))).text,
      /… 1 more not shown \[variables_reference/,
    );
  });

  it('pages for an adapter that ignores paging', async () => {
    const array = object('array', 2, { indexedVariables: 120 });
    const { text } = await render((reference) => (reference === 1 ? [array] : leaves(120)), 2);
    assert.equal(text.match(/ = v/g).length, PAGE_SIZE);
    assert.match(text, /70 more not shown/);
  });

  it('loses no named member of an indexed value unsaid, whatever the adapter ignores', async () => {
    const array = object('array', 2, { indexedVariables: 120 });
    const members = (count) => leaves(count).map((leaf) => ({ ...leaf, name: `m${leaf.name}` }));
    const shown = async (childrenOf) =>
      (await render((reference, filter) => (reference === 1 ? [array] : childrenOf(filter)), 2))
        .text;
    const filtering = (count) => (filter) => (filter === 'named' ? members(count) : leaves(120));
    assert.match(await shown(filtering(PAGE_SIZE)), /m49 = v\n +… 70 more not shown/);
    assert.match(await shown(filtering(PAGE_SIZE + 1)), /m49 = v\n +… 1 more named members/);
    assert.match(await shown(() => [...leaves(120), ...members(40)]), /… 110 more not shown/);
  });

  it('cuts a value past the limit, and keeps it on one line', async () => {
    const shown = async (value) => (await render(() => [{ name: 'a', value }])).text;
    assert.doesNotMatch(await shown('x'.repeat(MAX_VALUE_CHARACTERS)), /cut at/);
    assert.match(await shown('x'.repeat(MAX_VALUE_CHARACTERS + 1)), /cut at 200/);
    assert.match(await shown('1\nb = 2'), /a = 1\\nb = 2/);
  });

  it('opens neither cycles, getters nor expensive scopes', async () => {
    const getter = object('getter', 3, { presentationHint: { lazy: true } });
    const { text, asked } = await render(
      (r) => (r === 1 ? [object('a', 2), getter] : [object('self', 2)]),
      9,
    );
    assert.match(text, /self = \{2} \[cycle]/);
    assert.deepEqual(asked, [1, 2]);
  });

  it('stops an endless structure at the budget', async () => {
    const branches = (r) => Array.from({ length: 5 }, (_, n) => object(`k${n}`, r * 5 + n));
    const { text } = await render(branches, 1000);
    assert.match(text, /expansion stopped/);
    assert.ok(text.split('\n').length < MAX_VARIABLES * 1.2);
  });

  it('joins nested scopes, and marks what is shadowed', async () => {
    const scopes = [1, 2].map((r) => object('Block', r, { presentationHint: 'locals' }));
    const answer = (_, { variablesReference: r }) => ({
      scopes,
      variables: [{ name: 'x', value: `${r}` }],
    });
    const { adapter } = conversations().open({ answer, type: 'pwa-chrome' });
    assert.equal(
      await renderLocals(adapter, 0, adapter.pauses.handles),
      'Locals:\n  x = 1\n  x = 2 [shadowed]',
    );
  });
});

describe('debug stack', () => {
  const stackOf = (files) =>
    renderStack(
      files.map((path, id) => ({ id, name: 'f', line: 1, source: { path } })),
      ({ id }) => id,
      { displayPath: (file) => file },
    );

  it('folds library frames, but never the top one', () => {
    const library = '/p/node_modules/l.js';
    assert.deepEqual(stackOf([library, library, '<node_internals>/x', '/p/a.js']).split('\n'), [
      'Stack:',
      `  f at ${library}:1 [frame_id 0]`,
      '  … 2 library frames [frame_id 1, 2]',
      '  f at /p/a.js:1 [frame_id 3]',
    ]);
  });

  it('says when there are more frames than it shows', () => {
    assert.doesNotMatch(stackOf(Array(MAX_FRAMES).fill('/a.js')), /not shown/);
    assert.match(stackOf(Array(MAX_FRAMES + 1).fill('/a.js')), /not shown/);
  });
});

describe('debug exception filters', () => {
  it("adds ours to the person's, and takes only ours away", async () => {
    const sent = [];
    const { adapter, request } = conversations().open({
      answer(command, args) {
        sent.push(args.filters);
        request(command, args)();
      },
    });
    const offered = ['raised', 'uncaught', 'userUnhandled'].map((filter) => ({
      filter,
      label: filter,
    }));
    request('initialize')({ body: { exceptionBreakpointFilters: offered } });
    let mode = 'uncaught';
    const filters = new ExceptionFilters(adapter, () => mode);
    request('setExceptionBreakpoints', { filters: ['userUnhandled'] })();
    for (mode of ['all', undefined]) await filters.apply();
    assert.deepEqual(sent, [
      ['userUnhandled', 'uncaught'],
      ['userUnhandled', 'raised', 'uncaught'],
      ['userUnhandled'],
    ]);
  });
});
