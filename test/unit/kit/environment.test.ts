import { childEnvironment } from '@vscode-mcp/base';
import assert from 'node:assert/strict';

describe("a child's environment", () => {
  const from = (inherited, locale?, overrides = {}) =>
    childEnvironment(overrides, inherited, 'linux', locale);

  it("has the person's values in place of a snap's", () => {
    const inherited = {
      SNAP: '/snap/code/7',
      SNAP_NAME: 'code',
      SNAPSHOTS: 'mine',
      GDK_PIXBUF_MODULEDIR: '/snap/code/7/loaders',
      GTK_PATH: '/snap/code/7/gtk',
      GTK_PATH_VSCODE_SNAP_ORIG: '',
      XDG_DATA_DIRS_VSCODE_SNAP_ORIG: '/usr/share',
      XDG_DATA_DIRS: '/snap/code/7/share:/usr/share',
    };
    assert.deepEqual(from(inherited), { SNAPSHOTS: 'mine', XDG_DATA_DIRS: '/usr/share' });
  });

  it("gets back the options for Node that the editor set aside, and keeps a portable editor's folder", () => {
    assert.deepEqual(from({ VSCODE_NODE_OPTIONS: '--trace-warnings', VSCODE_PORTABLE: '/data' }), {
      NODE_OPTIONS: '--trace-warnings',
      VSCODE_PORTABLE: '/data',
    });
  });

  it("loses an AppImage's ARGV0, and no other", () => {
    assert.deepEqual(from({ APPIMAGE: '/a', ARGV0: 'a' }), { APPIMAGE: '/a' });
    assert.deepEqual(from({ ARGV0: 'a' }), { ARGV0: 'a' });
  });

  it("gets LANG by the terminal's setting, unless the caller gives one", () => {
    for (const [LANG, detect, language, expected] of [
      [undefined, 'auto', 'en', 'en_US.UTF-8'],
      ['C', 'auto', 'de', 'de_DE.UTF-8'],
      ['', 'auto', 'pt-br', 'pt_BR.UTF-8'],
      [undefined, 'auto', 'zh-tw', 'zh_TW.UTF-8'],
      [undefined, 'auto', 'qps-ploc', 'en_US.UTF-8'],
      [undefined, 'auto', '', 'en_US.UTF-8'],
      ['fr_CA.utf8', 'auto', 'en', 'fr_CA.utf8'],
      ['ja_JP.eucJP', 'auto', 'en', 'ja_JP.eucJP'],
      ['C.UTF-8', 'on', 'ja', 'ja_JP.UTF-8'],
      [undefined, 'off', 'en', undefined],
    ])
      assert.equal(from({ LANG }, { detect, language }).LANG, expected);
    assert.equal(from({}, { detect: 'on', language: 'en' }, { LANG: 'C' }).LANG, 'C');
  });
});
