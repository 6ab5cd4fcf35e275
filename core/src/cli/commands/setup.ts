import { messageOf } from '@vscode-mcp/base';
import { createInterface } from 'node:readline';
import { StateFolder } from '../../state/state-folder';
import { findAgents } from '../connect';
import { here } from '../connect/clients';
import { EditorCommand, editorCommands } from '../editors';
import { EXIT, print } from '../output';
import { makePlan } from '../setup/plan';
import { otherProfiles } from '../setup/profiles';
import { doctor } from './doctor';

export async function setup(
  flags: string[],
  options: { editor?: string; yes?: boolean; hooks: boolean },
): Promise<void> {
  const state = new StateFolder();
  const editors = editorCommands(options.editor, flags).flatMap((command) =>
    [undefined, ...otherProfiles(command, flags, here())].map(
      (profile) => new EditorCommand(command, flags, profile),
    ),
  );
  const agents = findAgents(state);
  print(`Editors: ${editors.map(({ label }) => label).join(', ')}`);
  const none = 'none found. Run this again once you have one.';
  print(`Agents: ${agents.map(({ client }) => client.label).join(', ') || none}`);

  const { steps, obstacles } = await makePlan(state, editors, agents, options.hooks);
  const fail = (why: string): void => {
    console.error(why);
    process.exitCode = EXIT.failed;
  };
  obstacles.forEach(fail);
  if (steps.length > 0) {
    print(`\nThe plan:\n${steps.map(({ text }) => `- ${text}`).join('\n')}\n\n`);
    if (!options.yes && !(await agrees()))
      throw new Error('Nothing was changed. To go ahead with no question, add --yes.');
    for (const step of steps) await step.take().then(print, (error) => fail(messageOf(error)));
    print(
      "Reload the editor's open windows if they lack the plug icon, or if this was an upgrade.",
    );
  } else if (obstacles.length === 0) print('\nEverything is set up already.');
  print('\nChecking the set-up:');
  await doctor(flags, { editor: options.editor });
}

/** With no terminal there is nobody to ask. */
async function agrees(): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  process.stdout.write('Go ahead? [y/N] ');
  const lines = createInterface({ input: process.stdin, terminal: false });
  try {
    for await (const line of lines) return /^y(es)?$/i.test(line.trim());
    return false;
  } finally {
    lines.close();
  }
}
