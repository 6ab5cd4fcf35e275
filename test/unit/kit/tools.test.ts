import 'reflect-metadata/lite';
import {
  defineTool,
  Describe,
  DisposableStore,
  testCall,
  TIMED_OUT,
  within,
} from '@vscode-mcp/kit';
import { Type } from 'class-transformer';
import { IsArray, IsEmail, IsEnum, IsIn, IsInt, IsOptional, IsString } from 'class-validator';
import { Matches, Min, MinLength, ValidateNested } from 'class-validator';
import assert from 'node:assert/strict';
import { z } from 'zod';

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

  const echoing = (input) => defineTool({ ...made, input, run: (it) => JSON.stringify(it) });
  const textOf = async (tool, input) => (await tool.run(input, testCall())).content[0].text;

  it('puts enums, lengths, patterns and nested classes in the schema', async () => {
    enum Level {
      Low,
      High,
    }
    class Point {
      @IsInt() x = 0;
      @IsString() @MinLength(2) @Matches(/^[a-z]+$/) name;
    }
    class Shape {
      @IsEnum(Level) level;
      @ValidateNested() @Type(() => Point) centre;
      @IsOptional() @ValidateNested({ each: true }) @Type(() => Point) corners;
    }
    const point = {
      type: 'object',
      properties: {
        x: { type: 'integer', default: 0 },
        name: { type: 'string', minLength: 2, pattern: '^[a-z]+$' },
      },
      required: ['name'],
      additionalProperties: false,
    };
    const tool = echoing(Shape);
    assert.deepEqual(tool.inputSchema, {
      type: 'object',
      properties: {
        level: { type: 'number', enum: [0, 1] },
        centre: point,
        corners: { type: 'array', items: point },
      },
      required: ['level', 'centre'],
    });
    assert.deepEqual(JSON.parse(await textOf(tool, { level: 1, centre: { name: 'ab' } })), {
      level: 1,
      centre: { x: 0, name: 'ab' },
    });
  });

  it('says what a nested class lacks', () => {
    class Odd {
      @ValidateNested() inner;
    }
    assert.throws(() => echoing(Odd), /Odd.inner: name its class with @Type/);
  });

  it('checks a rule that has no schema before the person is asked', async () => {
    class Mail {
      @IsEmail() to;
      @Matches(/^hi/i) subject;
    }
    const tool = echoing(Mail);
    await tool.prepare({ to: 'a@example.com', subject: 'Hi' }, testCall());
    await assert.rejects(
      tool.prepare({ to: 'a', subject: 'Ho' }, testCall()),
      /Invalid arguments: "to": .*email; "subject": /,
    );
  });

  it('takes a Standard Schema, and runs with the very input that was prepared', async () => {
    let count = 0;
    const tool = echoing(
      z.object({
        id: z.int().default(() => ++count),
        list: z.array(z.string().refine((text) => text !== 'no', 'Not that')),
      }),
    );
    assert.deepEqual(tool.inputSchema.required, ['list']);
    await assert.rejects(tool.prepare({ list: ['no'] }, testCall()), /"list.0": Not that/);
    const given = { list: [] };
    await tool.prepare(given, testCall());
    const expected = JSON.stringify({ id: count, list: [] });
    assert.equal(await textOf(tool, given), expected);
    assert.throws(() => echoing(z.string()), /schema of an object/);
  });

  it('hands run the plan that a test gives', async () => {
    const tool = defineTool({
      ...made,
      prepare: () => ({ plan: 'a' }),
      run: (_, __, plan) => plan,
    });
    const plan = await tool.prepare({}, testCall());
    assert.equal((await tool.run({}, testCall({ plan }))).content[0].text, 'a');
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

  it('disposes of any number of items', () => {
    let count = 0;
    const store = new DisposableStore();
    for (let added = 0; added < 100_000; added++) store.defer(() => count++);
    store.dispose();
    assert.equal(count, 100_000);
  });
});
