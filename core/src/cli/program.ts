import { Command, CommanderError } from 'commander';
import { DEFAULT_CLIENT, PRODUCT } from '../state/product';
import { EXIT } from './output';

const collect = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(','),
];

const program = new Command(PRODUCT.name)
  .description('Gives AI agents your VS Code windows over the Model Context Protocol.')
  .version(PRODUCT.version)
  .exitOverride()
  .addHelpText(
    'after',
    '\nExit codes: 0 done; 1 the tool failed; 2 wrong usage, or no window to ask.',
  );

/** A command that acts as a client of one window. */
function clientCommand(name: string): Command {
  return program
    .command(name)
    .option(
      '--session <id>',
      "a window's id, name or folder (default: this folder's, else this terminal's)",
    )
    .option('--client <name>', 'count as this client, for approvals and terminals', DEFAULT_CLIENT);
}

/** A command that runs the editor's own command line. */
function editorCommand(name: string): Command {
  return program
    .command(name)
    .argument('[editor flags...]', 'after --, passed on to the editor, such as --extensions-dir')
    .option('--editor <command>', 'code, code-insiders, codium, cursor, code-server, or a path');
}

// Each command loads on demand, so that the bridge starts without the rest.
editorCommand('setup')
  .description('install into the editors, connect the agents that it finds, and check the result')
  .option('--yes', 'go ahead with no question')
  .option('--no-hooks', 'add no hooks')
  .action(async (flags, options) => (await import('./commands/setup')).setup(flags, options));

editorCommand('install')
  .description('install the extensions into an editor')
  .option('--only <providers>', 'the host and these providers, such as execute,ide', collect)
  .action(async (flags, options) => (await import('./commands/install')).install(flags, options));

editorCommand('uninstall')
  .description('remove the extensions from an editor')
  .action(async (flags, options) => (await import('./commands/install')).uninstall(flags, options));

program
  .command('connect')
  .description("print an agent's configuration, or add it to that agent's own file")
  .argument('<client>', 'claude, codex, gemini, opencode, copilot, cursor or vscode')
  .option('--write', "add it to the client's user-level file, with hooks that check each edit")
  .option('--no-hooks', 'add no hooks')
  .action(async (client, options) => (await import('./commands/connect')).connect(client, options));

program
  .command('disconnect')
  .description('remove all that connect added')
  .argument('<client>')
  .action(async (client) => (await import('./commands/connect')).disconnect(client));

program
  .command('bridge')
  .description("serve MCP over stdio: what an agent's configuration runs")
  .option('--session <id>', 'use only the window with this id, name or folder')
  .option(
    '--without <providers>',
    "leave out these providers' tools, such as execute,terminal",
    collect,
  )
  .action(async (options) => (await import('./commands/bridge')).bridge(options));

program
  .command('windows')
  .description('list the open windows')
  .option('--json', 'print JSON')
  .action(async (options) => (await import('./commands/windows')).windows(options));

clientCommand('tools')
  .description('list the tools')
  .option('--json', 'print JSON, with schemas')
  .action(async (options) => (await import('./commands/tools')).tools(options));

clientCommand('call')
  .description('call a tool and print its result')
  .argument('<tool>')
  .argument('[json]', 'the arguments as a JSON object, or - to read them from standard input')
  .option('--json', 'print the whole result as JSON')
  .action(async (tool, json, options) =>
    (await import('./commands/call')).call(tool, json, options),
  );

clientCommand('check')
  .description(
    'print the problems in files and their dependents: exit 0 if clean, 1 on errors, 2 if unchecked',
  )
  .argument('[paths...]', 'files or folders (default: those that git sees as changed)')
  .option('--project', 'check the whole workspace')
  .option('--since <revision>', 'take all that has changed since this branch left the revision')
  .option('--new', 'leave out the problems that the change did not cause')
  .option('--timeout <seconds>', 'answer by then with what was found (default: 50)')
  .action(async (paths, options) => (await import('./commands/check')).check(paths, options));

clientCommand('review')
  .description('show a proposed change as a diff: exit 0 if accepted, 1 if rejected, 2 on an error')
  .argument('<file>', 'the file to change, which is never written and need not exist')
  .argument('<proposed>', 'a file with the proposed content, or - for standard input')
  .option('--editable', 'let the person edit the proposal, and print the accepted content')
  .action(async (file, proposed, options) =>
    (await import('./commands/review')).review(file, proposed, options),
  );

clientCommand('changes')
  .description('list the turns in which agents changed files in this checkout, newest first')
  .option('--json', 'print an object a line')
  .action(async (options) => (await import('./commands/changes')).changes(options));

clientCommand('undo')
  .description('take a turn back: exit 0 if done, 1 if refused, 2 if it could not try')
  .argument('[id]', 'as "changes" prints it (default: the latest turn that stands)')
  .action(async (id, options) => (await import('./commands/changes')).undo(id, options));

clientCommand('redo')
  .description('restore what was undone of a turn, with the exit codes of undo')
  .argument('[id]', 'default: the latest turn of which something is undone')
  .action(async (id, options) => (await import('./commands/changes')).undo(id, options, true));

program
  .command('log')
  .description('print the record of calls, oldest first, for the workspace that holds this folder')
  .option('--json', 'print an object a line')
  .action(async (options) => (await import('./commands/log')).log(options));

program
  .command('pair')
  .description('print what a window on another machine needs to join this hub')
  .action(async () => (await import('./commands/pair')).pair());

editorCommand('doctor')
  .description('check the set-up, and say how to mend it')
  .option('--try', 'use each provider once in an open window, and print a report for a bug')
  .option('--session <id>', "with --try, a window's id, name or folder")
  .option('--json', 'print JSON')
  .action(async (flags, options) => (await import('./commands/doctor')).doctor(flags, options));

export async function runProgram(): Promise<void> {
  try {
    // Left to guess, commander takes our own path for a command under the editor's Electron.
    await program.parseAsync(process.argv, { from: 'node' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.error;
  }
}
