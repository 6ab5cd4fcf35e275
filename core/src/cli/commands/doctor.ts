import { messageOf } from '@vscode-mcp/base';
import { checkClients } from '../doctor/clients';
import { checkLauncher, checkStateFolder } from '../doctor/files';
import { fault, note, ok, type Finding } from '../doctor/finding';
import { tryProviders } from '../doctor/trial';
import { checkHubPorts, checkWindow } from '../doctor/windows';
import { PRODUCT } from '../../state/product';
import { StateFolder } from '../../state/state-folder';
import { liveRecords } from '../../state/window-records';
import { EditorCommand, findEditors, NO_EDITOR } from '../editors';
import { EXIT, print, printJson } from '../output';

export async function doctor(
  flags: string[],
  options: { editor?: string; json?: boolean; try?: boolean; session?: string },
): Promise<void> {
  if (options.try && (options.editor || flags.length > 0))
    throw new Error('--try uses an open window. Name it with --session, in place of an editor.');
  if (options.try) return tryProviders(options);
  if (options.session) throw new Error('--session goes only with --try.');
  const state = new StateFolder();
  const records = liveRecords(state);
  const isAnyOpen = records.length > 0;
  const editors = (options.editor ? [options.editor] : findEditors()).map(
    (command) => new EditorCommand(command, flags),
  );
  const groups = await Promise.all([
    checkEditors(editors, isAnyOpen),
    checkStateFolder(state),
    checkLauncher(state),
    isAnyOpen
      ? []
      : [
          note(
            'No window is open, so the pty engine was not checked.',
            'Open a trusted folder in the editor.',
          ),
        ],
    ...records.map(checkWindow),
    checkHubPorts(state, isAnyOpen),
    checkClients(state),
  ]);

  const findings = groups.flat();
  if (options.json) printJson(findings);
  else
    for (const { level, text, remedy } of findings)
      print(`${level.padEnd(6)}${text}${remedy ? ` ${remedy}` : ''}`);
  if (findings.some(({ level }) => level === 'fault')) process.exitCode = EXIT.failed;
}

async function checkEditors(editors: EditorCommand[], isAnyOpen: boolean): Promise<Finding[]> {
  const findings = await Promise.all(editors.map(checkEditor));
  if (editors.length === 0) findings.push(note(NO_EDITOR, 'Or install VS Code 1.99 or later.'));
  // One working editor is enough: the person need not use the others.
  const works = isAnyOpen || findings.some(({ level }) => level === 'ok');
  return works ? findings : findings.map((finding) => ({ ...finding, level: 'fault' }));
}

async function checkEditor(editor: EditorCommand): Promise<Finding> {
  const remedy = `Run: vscode-mcp install --editor ${editor.command}`;
  let installed;
  try {
    installed = await editor.installed();
  } catch (error) {
    return note(messageOf(error), 'Check that the editor starts.');
  }
  if (!installed.has('host'))
    return note(`${editor.command} does not have the host extension.`, remedy);
  const others = [...installed].filter(([, version]) => version !== PRODUCT.version);
  return others.length > 0
    ? fault(
        `${editor.command} has ${others.map((each) => each.join(' ')).join(', ')}, and this command is ${PRODUCT.version}.`,
        remedy,
      )
    : ok(`${editor.command} has ${[...installed.keys()].join(', ')}, all at ${PRODUCT.version}.`);
}
