import { stepsInLoop } from '../../editor/debug/stepping';
import { useWorkbench } from '../../editor/debug/workbench';

describe('debug provider: a long walk', () => {
  stepsInLoop(useWorkbench(), 100);
});
