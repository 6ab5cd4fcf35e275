import { messageOf } from '@vscode-mcp/base';
import { EXIT } from './output';

// A hook parses no flags, since it must never fail, whatever it is given.
if (process.argv[2] === 'hook') {
  void import('./commands/hook').then(({ hook }) =>
    hook(process.argv[3], process.argv[4] === 'plugin'),
  );
} else {
  // As when piped into `head`.
  process.stdout.on('error', () => process.exit());
  import('./program')
    .then(({ runProgram }) => runProgram())
    .catch((error: unknown) => {
      console.error(messageOf(error));
      process.exitCode = EXIT.error;
    });
}
