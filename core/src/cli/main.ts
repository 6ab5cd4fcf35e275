// What agents and scripts start again and again goes without the parser of the other commands.
import { messageOf } from '@vscode-mcp/kit';
import { DEFAULT_CLIENT } from '../product';
import { EXIT } from './output';

const [command, ...words] = process.argv.slice(2);

if (command === 'hook') {
  void import('./commands/hook').then(({ hook }) => hook(words[0]));
} else {
  // As when piped into `head`.
  process.stdout.on('error', () => process.exit());
  run().catch((error: unknown) => {
    console.error(messageOf(error));
    process.exitCode = EXIT.error;
  });
}

async function run(): Promise<unknown> {
  // As `connect` writes it.
  if (
    command === 'bridge' &&
    (words.length === 0 || (words.length === 2 && words[0] === '--without'))
  )
    return (await import('./commands/bridge')).bridge({ without: words.slice(1) });
  const [tool, json, ...more] = words;
  if (command === 'call' && tool && more.length === 0 && !words.some((word) => /^-./.test(word)))
    return (await import('./commands/call')).call(tool, json, { client: DEFAULT_CLIENT });
  return (await import('./program')).runProgram();
}
