import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { root } from '../../rig/support';

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const prose = (page) => read(page).replace(/^```[^]*?^```/gm, '');

const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe("the manual's links", () => {
  const docs = fs.readdirSync(path.join(root, 'docs')).filter((name) => name.endsWith('.md'));
  const links = ['README.md', ...docs.map((name) => `docs/${name}`)].flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, to, anchor]) => ({
      page,
      file: to ? path.posix.join(page, '..', to) : page,
      anchor,
    })),
  );

  it('lead to a file, and to a heading that it has', () => {
    const isDead = ({ file, anchor }) =>
      !fs.existsSync(path.join(root, file)) || (anchor && !anchorsOf(file).includes(anchor));
    assert.deepEqual(links.filter(isDead), []);
  });

  it('reach every page from the README', () => {
    const linked = links.filter(({ page }) => page === 'README.md').map(({ file }) => file);
    assert.deepEqual(
      docs.filter((name) => !linked.includes(`docs/${name}`)),
      [],
    );
  });

  it('also work in the npm package', () => {
    const packed = ['README.md', ...JSON.parse(read('package.json')).files];
    const isPacked = (file) => packed.some((entry) => `${file}/`.startsWith(`${entry}/`));
    assert.deepEqual(
      links.filter(({ file }) => !isPacked(file)),
      [],
    );
  });
});
