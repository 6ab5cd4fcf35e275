import { breakpoints } from './breakpoints';
import { commands } from './commands';
import { endings } from './endings';
import { inspecting } from './inspecting';
import { sharing } from './sharing';
import { stepping } from './stepping';
import { tracing } from './tracing';
import { useWorkbench } from './workbench';

// Only `test:full` installs debugpy, so a test that runs Python belongs in `slow`.
describe('debug provider', () => {
  const bench = useWorkbench();
  // The editor opens more of its views for a window's first session.
  describe('beside a person and other agents', () => sharing(bench));
  describe('stepping', () => stepping(bench));
  describe('inspecting', () => inspecting(bench));
  describe('breakpoints', () => breakpoints(bench));
  describe('endings', () => endings(bench));
  describe('tracing', () => tracing(bench));
  describe('from a command', () => commands(bench));
});
