import { setTimeout as sleep } from 'node:timers/promises';
import { REDRAW_DELAY_MS } from '../../../host-extension/src/delays';
import { until } from '../../rig/support';

/** The editor holds a tree's changes back for 200 ms more, and then draws them part by part. */
const AT_REST_MS = REDRAW_DELAY_MS + 350;

/** The product's views in one window, as a person uses them. */
export function sideBarOf(window, view = '.customview-tree') {
  const rows = (hasText) => window.page.locator(`${view} .monaco-list-row`, { hasText });
  const row = (hasText) => rows(hasText).first();
  const drawn = async () => String(await rows('').allTextContents());

  /** A redraw gives a row's element to another row, which a click on its way would then hit. */
  async function atRest(hasText) {
    // A pointer that rests on a row brings up its tooltip, which covers the rows below.
    await window.page.mouse.move(0, 0);
    await row(hasText).waitFor();
    await until('the views to come to rest', async () => {
      const before = await drawn();
      await sleep(AT_REST_MS);
      return before === (await drawn());
    });
    return row(hasText);
  }

  const click = async (hasText) => (await atRest(hasText)).click();

  /** Clicks a button that shows while the pointer is on the row. */
  async function press(hasText, name) {
    await (await atRest(hasText)).hover();
    await row(hasText).getByRole('button', { name }).click();
  }
  return { rows, row, click, press };
}
