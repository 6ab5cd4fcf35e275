import { defineTool, Describe, DisposableStore, TIMED_OUT, within } from '@vscode-mcp/kit';
import { IsArray, IsEmail, IsIn, IsInt, IsOptional, IsString, Min } from 'class-validator';
import assert from 'node:assert/strict';

describe('kit: defineTool', () => {
  class Base {
    @Describe('A file.') @IsString() file;
  }
  class Input extends Base {
    @IsInt() @Min(1) depth = 2;
    @IsOptional() @IsIn(['a', 'b']) kind;
    @IsOptional() @IsArray() @IsString({ each: true }) names;
  }
  const made = defineTool({
    name: 't',
    description: '',
    effect: 'read',
    input: Input,
    run: (input) => JSON.stringify(input),
  });

  it('derives a flat schema from the class and its base', () => {
    assert.deepEqual(made.inputSchema, {
      type: 'object',
      properties: {
        file: { type: 'string', description: 'A file.' },
        depth: { type: 'integer', minimum: 1, default: 2 },
        kind: { type: 'string', enum: ['a', 'b'] },
        names: { type: 'array', items: { type: 'string' } },
      },
      required: ['file'],
    });
  });

  it('fills in defaults, and wraps a string', async () => {
    assert.deepEqual(await made.run({ file: 'x' }, {}), {
      content: [{ type: 'text', text: '{"depth":2,"file":"x"}' }],
    });
  });

  it('takes a plain JSON Schema, with its defaults', async () => {
    const properties = { file: { type: 'string' }, tags: { type: 'array', default: [] } };
    const plain = defineTool<{ tags }>({
      ...made,
      input: { type: 'object', properties },
      run: (input) => (input.tags.push(1), JSON.stringify(input)),
    });
    assert.deepEqual(plain.inputSchema.properties, properties);
    await plain.run({}, {});
    assert.equal((await plain.run({ file: 'x' }, {})).content[0].text, '{"tags":[1],"file":"x"}');
  });

  it('refuses a rule that the host would not enforce', () => {
    class Odd {
      @IsEmail() to;
    }
    assert.throws(
      () => defineTool({ input: Odd }),
      /Odd.to: no JSON Schema for the rule "isEmail"/,
    );
  });
});

describe('kit: waiting and disposal', () => {
  it('bounds a wait, also by a time past what a timer holds', async () => {
    const never = new Promise(() => {});
    assert.equal(await within(never, 1), TIMED_OUT);
    assert.equal(
      await within(
        within(never, 20).then(() => 'done'),
        2 ** 40,
      ),
      'done',
    );
    await assert.rejects(within(never, 60_000, AbortSignal.abort('cancelled')), /cancelled/);
  });

  it('disposes in reverse order, past a throw, and latecomers at once', () => {
    const order = [];
    const store = new DisposableStore();
    store.defer(() => order.push(1));
    store.defer(() => assert.fail('boom'));
    store.defer(() => order.push(3));
    assert.throws(() => store.dispose(), /boom/);
    store.defer(() => order.push(4));
    assert.deepEqual(order, [3, 1, 4]);
  });
});
