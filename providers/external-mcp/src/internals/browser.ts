import * as vscode from 'vscode';
import type { Browser } from '../access/sign-in';

export const browser: Browser = {
  // code-server maps a loopback address to its proxy, and drops the path and the query as it does.
  async reach(url) {
    const { origin, pathname, search, hash } = new URL(url);
    const base = (await vscode.env.asExternalUri(vscode.Uri.parse(origin))).toString(true);
    return base.replace(/\/$/, '') + pathname + search + hash;
  },
  async open(url) {
    const address = vscode.env.uiKind === vscode.UIKind.Web ? await browser.reach(url) : url;
    // As a Uri, its query would be decoded on the way. The editor takes a string too.
    return vscode.env.openExternal(address as unknown as vscode.Uri);
  },
};
