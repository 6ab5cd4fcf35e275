import { breakpoints } from './breakpoints';
import { endings } from './endings';
import { inspecting } from './inspecting';
import { stepping } from './stepping';
import { useWorkbench } from './workbench';

describe('debug provider', () => {
  const bench = useWorkbench();
  describe('stepping', () => stepping(bench));
  describe('inspecting', () => inspecting(bench));
  describe('breakpoints', () => breakpoints(bench));
  describe('endings', () => endings(bench));
});
