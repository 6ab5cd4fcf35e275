// The text that a person pastes into a bug.
import { inert, type TrialReport } from '@vscode-mcp/base';
import { PRODUCT } from '../../state/product';
import { hideSecrets } from '../../window/record/secrets';

/** The files of the `internals` folders, as docs/architecture.md lists them. */
export const PATCHES = `
  dialogs dialog-pages toast-pace wrapping round-trip read-at-once debug-messages js-debug
  memory-settings task-diagnostics task-start test-controllers watch-test-runs quiet-stops isolate
  variables-pane exception-filters links browser chat-tools reveal-setting command-guard client-tap
  edit-entries encodings language-client rust-analyzer interactive-actions placeholders providers
  reports tsserver tsserver-plugin will-rename unseen-tabs undocumented run-cells open-diff-tab
  editor-sequences filter-box launch-time panel-state pty-folders`
  .trim()
  .split(/\s+/);

const MAX_DETAIL = 600;

export type PublicReport = Omit<TrialReport, 'home'> & { readonly version: string };

/** Takes out what looks like a secret, and the name of the home folder. */
export function forOthers({ home, steps, ...rest }: TrialReport): PublicReport {
  // Windows spells a path with either slash, and its drive in either case.
  const parts = home.split(/[/\\]/).map((part) => part.replace(/[^\w\s]/g, '\\$&'));
  const spelling = new RegExp(`${parts.join('[/\\\\]+')}(?![\\w-])`, 'gi');
  const shorten = (text: string): string => (home.length > 1 ? text.replace(spelling, '~') : text);
  const clean = (text: string): string =>
    inert(shorten(hideSecrets(text)).replace(/\s+/g, ' ').trim(), MAX_DETAIL);
  return {
    version: PRODUCT.version,
    ...rest,
    steps: steps.map((step) => ({ ...step, detail: clean(step.detail) })),
  };
}

export function hasFailure({ steps, patches }: PublicReport): boolean {
  return steps.some(({ result }) => result === 'failed') || Object.values(patches).includes(false);
}

export function describeTrial({ version, editor, system, steps, patches }: PublicReport): string {
  const row = (label: string, text: string): string => `${label.padEnd(12)}${text}`;
  const names = [...new Set([...PATCHES, ...Object.keys(patches)])];
  const those = (state: boolean | undefined): string =>
    names.filter((name) => patches[name] === state).join(', ') || 'none';
  const extensions = Object.entries(editor?.extensions ?? {}).map((each) => each.join(' '));
  return [
    row('Command', `vscode-mcp ${version}`),
    row('Editor', editor?.description ?? 'unknown'),
    row('System', system),
    row('Extensions', extensions.sort().join(', ') || 'unknown'),
    '',
    ...steps.map(({ name, result, detail }) => row(result, `${name}: ${detail}`)),
    '',
    'Patches of the editor:',
    row('took hold', those(true)),
    row('failed', those(false)),
    row('not tried', those(undefined)),
  ].join('\n');
}
