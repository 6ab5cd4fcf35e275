/** The product's views in one window, as a person uses them. */
export function sideBarOf(window) {
  const rows = (hasText) => window.page.locator('.customview-tree .monaco-list-row', { hasText });
  const row = (hasText) => rows(hasText).first();
  /** Clicks a button that shows while the pointer is on the row. */
  async function press(hasText, name) {
    await row(hasText).hover();
    await row(hasText).getByRole('button', { name }).click();
  }
  return { rows, row, press };
}
