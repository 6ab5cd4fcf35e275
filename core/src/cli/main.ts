// A hook runs twice for each edit of an agent's, so it starts without the parser of the other commands.
if (process.argv[2] === 'hook') {
  void import('./commands/hook').then(({ hook }) => hook(process.argv[3]));
} else {
  void import('./program');
}
