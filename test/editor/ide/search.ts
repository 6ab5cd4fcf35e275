import assert from 'node:assert/strict';

export function searchTests(project) {
  const places = async (args) =>
    (await project.lines('find_in_files', args)).map((line) => line.split(' ')[0]);

  before(() => {
    const names = [
      'ignored/a.md',
      'find/run.log',
      'node_modules/x/a.md',
      'find/b.txt',
      '.hidden/c.md',
    ];
    project.write({
      ...Object.fromEntries(names.map((name) => [name, 'Needle\n'])),
      'find/a.md': '😀 needle --force (x\r\nnext line\r\n',
    });
  });

  it('honours ignore files and excludes, also beside include', async () => {
    assert.deepEqual(await places({ query: 'needle' }), [
      '.hidden/c.md:1:1',
      'find/a.md:1:3',
      'find/b.txt:1:1',
    ]);
    assert.deepEqual(await places({ query: 'needle', include: 'find', exclude: '*.txt' }), [
      'find/a.md:1:3',
    ]);
    assert.deepEqual(await places({ query: 'needle', case_sensitive: true }), ['find/a.md:1:3']);
    await project.withSettings(
      { 'search.exclude': { find: true }, 'search.useIgnoreFiles': false },
      async () => {
        assert.deepEqual(await places({ query: 'needle' }), [
          '.hidden/c.md:1:1',
          'ignored/a.md:1:1',
        ]);
      },
    );
  });

  it('searches a path that include spells out, though it is ignored or has brackets', async () => {
    project.write({ 'app/[id], {new}/page.md': 'Thimble\n', 'app/i/page.md': 'Thimble\n' });
    for (const include of ['find/run.log', 'ignored/a.md', 'node_modules/x/a.md']) {
      assert.deepEqual(await places({ query: 'needle', include }), [`${include}:1:1`]);
    }
    assert.deepEqual(await places({ query: 'needle', include: 'ignored' }), ['ignored/a.md:1:1']);
    for (const include of ['app/[id], {new}/page.md', project.path('app/[id], {new}')]) {
      assert.equal(
        await project.text('find_in_files', { query: 'thimble', include }),
        'app/[id], {new}/page.md:1:1 Thimble',
      );
    }
    assert.match(
      await project.text('find_in_files', { query: 'needle', include: '*.log' }),
      /^No matches\n\[include and exclude leave no file/,
    );
  });

  it('takes the query as text, or as a regular expression', async () => {
    const find = (query, rest = {}) =>
      project.text('find_in_files', { query, include: 'find', ...rest });
    assert.equal(await find('--force'), 'find/a.md:1:10 😀 needle --force (x');
    assert.match(await find('(x\nnext'), /^find\/a\.md:1:18 /);
    assert.match(await find('(?<=next )l\\w+$', { is_regex: true }), /^find\/a\.md:2:6 /);
    assert.match(await find('n.edle'), /^No matches\n\[not searched: binary and private files/);
    assert.match(
      await project.error('find_in_files', { query: '(x', is_regex: true }),
      /not a valid regular expression/,
    );
  });

  it('stops past 2000 lines, and says so', async () => {
    project.write({ z: 'zq\n'.repeat(2000) });
    assert.equal((await project.lines('find_in_files', { query: 'zq' })).at(-1), 'z:2000:1 zq');
    project.write({ z: 'zq\n'.repeat(2001) });
    assert.match(
      (await project.lines('find_in_files', { query: 'zq' })).at(-1),
      /^\[incomplete: stopped after 2000/,
    );
  });

  it('fills the panel, and never replaces', async () => {
    assert.equal((await places({ query: 'needle', replace: 'thread', include: 'find' })).length, 2);
    await project.window.page
      .locator('.search-view .replaceMatch', { hasText: 'thread' })
      .first()
      .waitFor();
    await project.window.screenshot('ide-search-panel');
    assert.equal(project.read('find/b.txt'), 'Needle\n');
  });
}
