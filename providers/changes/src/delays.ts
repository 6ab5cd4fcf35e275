/** Every wait whose length is a guess. */
export const DELAY_MS = {
  /** A run of git, which is long only on a huge or remote disk. */
  git: 30_000,
  /** The longest that we keep the extension host to ourselves while we look through a folder. */
  slice: 10,
  /** A file that was written this lately may be written again with no change to its times. */
  timeGrain: 2000,
  /** From the editor's announcing a save to its having written the file, with formatters between. */
  save: 10_000,
  /** The check after one of our own tools, for an agent that has no hook to ask for it. */
  check: 6000,
  /** How long the host holds a call for us, as the provider API says. */
  follower: 15_000,
  /** An agent that tells us of no prompts begins a new turn after this long without a change. */
  turnGap: 120_000,
  /** A tool that has not ended by now was denied or interrupted. After as long with no tool, a folder is let go. */
  idle: 3_600_000,
  /** Old bytes that no turn names yet may belong to a tool that still runs. */
  unclaimed: 3_600_000,
  /** Between a change and the redrawing of the marks in an editor. */
  redraw: 150,
};
