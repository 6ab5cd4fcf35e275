import assert from 'node:assert/strict';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { fieldsOf } from '../../../providers/external-mcp/src/form-fields';
import { FollowedList } from '../../../providers/external-mcp/src/upstream/followed-list';

describe("a server's form", () => {
  const field = (schema, isRequired = true) =>
    fieldsOf({ type: 'object', properties: { a: schema }, required: isRequired ? ['a'] : [] })[0];

  it('says what is wrong with a typed value', () => {
    const cases: [object, string, RegExp?][] = [
      [{ type: 'integer', minimum: 1, maximum: 9 }, ' 9 '],
      [{ type: 'integer', maximum: 9 }, '10', /at most 9/],
      [{ type: 'integer' }, '1.5', /whole/],
      [{ type: 'number' }, '1,5', /such as 1.5/],
      [{ type: 'number' }, '', /a number/],
      [{ type: 'string', maxLength: 1 }, '🌍'],
      [{ type: 'string', format: 'email' }, 'ann', /email/],
      [{ type: 'string', format: 'date' }, '2030-02-30', /a date/],
      [{ type: 'string', format: 'date-time' }, '2030-12-31T23:59:00+01:00'],
    ];
    for (const [schema, text, problem] of cases)
      assert.match(field(schema).problem(text) ?? '', problem ?? /^$/);
    assert.equal(field({ type: 'number' }).valueOf('1.5'), 1.5);
    assert.equal(field({ type: 'number' }, false).valueOf(''), undefined);
    assert.match(
      field({ type: 'array', minItems: 2, items: { enum: [] } }).problem(['a']),
      /at least 2/,
    );
  });

  it('reads every form of a choice', () => {
    const titled = [{ const: 'a', title: 'A' }];
    for (const schema of [
      { type: 'string', enum: ['a'], enumNames: ['A'] },
      { type: 'string', oneOf: titled },
      { type: 'array', items: { anyOf: titled } },
    ])
      assert.deepEqual(field(schema).choices, [{ label: 'A', value: 'a' }]);
    assert.deepEqual(
      field({ type: 'boolean' }).choices.map(({ value }) => value),
      [true, false],
    );
  });
});

describe('a list that is said to change during every reading', () => {
  it('is read ever less often, and promptly again after a quiet gap', async () => {
    const gaps = [];
    const read = async () => void (gaps.length < 10 && list.changed());
    const wait = async (ms) => gaps.push(ms);
    const list = new FollowedList(read, assert.fail, new AbortController().signal, wait);
    await list.start();
    await nextTurn();
    list.changed();
    await nextTurn();
    assert.deepEqual(gaps, [250, 500, 1e3, 2e3, 4e3, 8e3, 16e3, 32e3, 60e3, 60e3, 60e3, 250]);
  });
});
