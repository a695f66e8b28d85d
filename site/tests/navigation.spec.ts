import { expect, expectFigures, openLab, test, visit } from './fixtures';

test('the language switch leads to the twin page and back, keeping the state', async ({ page }) => {
  await openLab(page, 'labs/bank-conflicts?pad=2');
  await page.getByRole('button', { name: 'Change language' }).hover();
  await page.getByRole('banner').getByRole('link', { name: '简体中文' }).click();
  await expect(page).toHaveURL(/\/zh\/labs\/bank-conflicts\?pad=2$/);
  await expectFigures(page, { conflict: '2 路' });
  await page.mouse.move(0, 0);
  await page.getByRole('button', { name: '切换语言' }).hover();
  await page.getByRole('banner').getByRole('link', { name: 'English' }).click();
  await expectFigures(page, { conflict: '2-way' });
});

for (const [home, button, query, found] of [
  ['', 'Search', 'bank conflicts', 'labs/bank-conflicts'],
  ['zh/', '搜索', '存储体冲突', 'zh/labs/bank-conflicts'],
  ['zh/', '搜索', '台阶出现', 'zh/labs/occupancy'],
  ['', 'Search', 'subtract_background', 'exercises/volume-index'],
  ['zh/', '搜索', '两个主人', 'zh/exercises/device-array'],
]) {
  test(`a search for ${query} finds ${found}`, async ({ page }) => {
    await visit(page, home);
    await page.getByRole('button', { name: button }).click();
    await page.getByTitle(/detailed list|详细列表/).click();
    await page.locator('#localsearch-input').fill(query);
    await expect(page.locator(`#localsearch-list a[href*="/${found}"]`).first()).toBeVisible();
  });
}

test('dark mode is remembered', async ({ page }) => {
  await visit(page, 'progress');
  await page.getByRole('switch').first().click();
  await page.reload();
  await expect(page.locator('html')).toHaveClass(/dark/);
});
