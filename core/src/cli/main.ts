// A hook runs twice for each edit of an agent's, so it starts without the parser of the other commands.
if (process.argv[2] === 'hook') {
  void import('./commands/hook').then(({ hook }) => hook(process.argv[3]));
} else if (process.argv[2] === 'bridge' && isPlainBridge(process.argv.slice(3))) {
  // As `connect` writes it, which every agent waits for at its start.
  process.stdout.on('error', () => process.exit());
  void import('./commands/bridge').then(({ bridge }) => bridge({ without: process.argv.slice(4) }));
} else {
  void import('./program');
}

function isPlainBridge(flags: readonly string[]): boolean {
  return flags.length === 0 || (flags.length === 2 && flags[0] === '--without');
}
