// The command rules over a real folder, with the private files that the product has by default.
import { realPath } from '@vscode-mcp/base';
import { privateMatcher } from '../../core/src/window/files/private-globs';
import { isInGitFolder, isInWorkspace } from '../../core/src/window/files/workspace-bounds';
import { whyNotAllowed } from '../../core/src/window/rules/allowing';
import { restrictionOn } from '../../core/src/window/rules/restricting';
import { parseRules } from '../../core/src/window/rules/rule';
import manifest from '../../host-extension/package.json';

export const PRIVATE_BY_DEFAULT =
  manifest.contributes.configuration.properties['vscode-mcp.selection.exclude'].default;
const hasPrivateName = privateMatcher(PRIVATE_BY_DEFAULT);

export const allowing = (...keys) => Object.fromEntries(keys.map((key) => [key, 'allow']));

export const rulesIn = (folder, setting, stored = []) => ({
  settings: parseRules(setting),
  stored,
  bounds: {
    defaultDirectory: folder,
    isInside: (file) => isInWorkspace(file, [folder]),
    isPrivate: (file) => [file, realPath(file)].some(hasPrivateName),
    hasPrivateName,
    isProtected: isInGitFolder,
  },
});

/** `deny`, `ask`, `allow`, or `open` where the mode decides. */
export function verdictOf(rules, command, more = {}) {
  const planned = { command, shell: '/bin/bash', ...more };
  return (
    restrictionOn(planned, rules)?.verdict ?? (whyNotAllowed(planned, rules) ? 'open' : 'allow')
  );
}
