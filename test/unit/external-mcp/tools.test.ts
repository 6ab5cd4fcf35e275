import { ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import fc from 'fast-check';
import assert from 'node:assert/strict';
import { rankTools } from '../../../core/src/window/tools/tool-search';
import { MAX_NAME_LENGTH, nameTools } from '../../../providers/external-mcp/src/tool-names';
import {
  checkTools,
  MAX_ITEMS,
  readPages,
} from '../../../providers/external-mcp/src/upstream/lists';

describe('the names of external tools', () => {
  const names = (...servers) =>
    nameTools(servers.map(([name, toolNames], id) => ({ id: String(id), name, toolNames }))).map(
      (map) => Object.fromEntries(map),
    );

  it('keeps a name up to the limit, and cuts one past it', () => {
    const fits = 'x'.repeat(MAX_NAME_LENGTH - 'mcp__s__'.length);
    const [named] = names(['s', [fits, `${fits}y`]]);
    assert.equal(named[fits], `mcp__s__${fits}`);
    assert.match(named[`${fits}y`], /^mcp__s__x{31}_[0-9a-f]{6}$/);
  });

  it('settles a clash the same way in any order', () => {
    const [named] = names(['s', ['a.b', 'a_b', 'é🌍']]);
    assert.deepEqual([named.a_b, named['é🌍']], ['mcp__s__a_b', 'mcp__s____']);
    assert.deepEqual(names(['s', ['é🌍', 'a_b', 'a.b']]), [named]);
  });

  it('does not lend out the names of a stronger server that is still starting', () => {
    const [, early] = names(['my.db', undefined], ['my_db', ['q']]);
    assert.deepEqual(names(['my.db', ['q']], ['my_db', ['q']]), [{ q: 'mcp__my_db__q' }, early]);
  });

  it('gives every tool a valid name of its own', () => {
    const name = fc.oneof(
      fc.string({ unit: fc.constantFrom(...'a_.'), maxLength: 3 }),
      fc.string({ maxLength: 60, size: 'max' }),
    );
    const property = fc.property(fc.array(fc.tuple(name, fc.uniqueArray(name))), (servers) => {
      const all = names(...servers).flatMap(Object.values);
      assert.equal(new Set(all).size, servers.flatMap(([, tools]) => tools).length);
      for (const each of all) assert.match(each, /^mcp__[\w-]{1,41}$/);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("a server's tool list", () => {
  it('is read up to the limit, and says when there was more', async () => {
    const read = async (page) => {
      const warnings = [];
      return [
        (await readPages('tools', page, (warning) => warnings.push(warning))).length,
        warnings.length,
      ];
    };
    assert.deepEqual(await read(() => ({ tools: Array(MAX_ITEMS).fill({}) })), [MAX_ITEMS, 0]);
    assert.deepEqual(await read(() => ({ tools: Array(MAX_ITEMS + 1).fill({}) })), [MAX_ITEMS, 1]);
    assert.deepEqual(
      await read((cursor = '0') => ({ tools: [], nextCursor: `${+cursor + 1}` })),
      [0, 1],
    );
  });

  it('is mended where a client would refuse it', () => {
    const inputSchema = { properties: { any: true, none: false }, required: true, $defs: {} };
    const annotations = { readOnlyHint: 'yes', title: 'T', custom: 1 };
    const tool = {
      name: 't',
      description: null,
      inputSchema,
      outputSchema: { type: 'array' },
      annotations,
    };
    assert.deepEqual(
      checkTools([null, { name: 'u' }, tool], () => {}),
      [
        {
          name: 't',
          description: '',
          inputSchema: { type: 'object', properties: { any: {}, none: { not: {} } }, $defs: {} },
          annotations: { title: 'T', custom: 1 },
        },
      ],
    );
  });

  it('yields only tools that a client accepts', () => {
    const any = fc.jsonValue({ maxDepth: 2 });
    const schema = fc.record(
      { type: fc.constantFrom('object', ['object', 'null']), properties: any, required: any },
      { requiredKeys: [] },
    );
    const item = fc.record({
      name: fc.string(),
      title: any,
      inputSchema: schema,
      outputSchema: fc.oneof(schema, any),
      annotations: fc.record({ readOnlyHint: any }),
    });
    const property = fc.property(fc.array(fc.oneof(item, any)), (items) => {
      for (const tool of checkTools(items, () => {})) ToolSchema.parse(tool);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('the ranking of find_tools', () => {
  const tools = Object.entries({
    mcp__github__list_issues: 'Lists the issues that you can create or close.',
    mcp__github__createIssue: 'Opens a ticket.',
    mcp__db__query: 'Runs SQL on PostgreSQL.',
    mcp__db__query_plan: 'Explains a query: the plan of the query.',
    mcp__wiki__find: '在文档中搜索内容',
  }).map(([name, description]) => ({
    name,
    description,
    inputSchema: { type: 'object' as const },
  }));
  const best = (query) => rankTools(tools, query)[0]?.name;

  it('puts a name before a description, and an exact name first', () => {
    assert.equal(best('create issue'), 'mcp__github__createIssue');
    assert.equal(best('ticket'), 'mcp__github__createIssue');
    assert.equal(best('mcp__db__query'), 'mcp__db__query');
  });

  it('matches other forms of a word', () => {
    assert.equal(best('creating GitHub issues'), 'mcp__github__createIssue');
    assert.equal(best('postgresql'), 'mcp__db__query');
    assert.match(best('queries'), /^mcp__db__query/);
    assert.equal(best('搜索'), 'mcp__wiki__find');
  });

  it('finds nothing for words that no tool has', () => {
    for (const query of ['weather', '.*', '(']) assert.equal(best(query), undefined);
  });
});
