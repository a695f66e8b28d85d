// Photographs pages of the built site: screenshot.ts FOLDER PAGE[,OPTION]...
// The options are phone, dark, full, served (as `warplab serve` sends it) and press=BUTTON.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { base } from '../src/build/settings';
import { chromiumOptions } from './chromium';
import { type Served, startServing } from './warplab-server';
import { staticServer } from './static-server';

const BUILT = '.vitepress/dist';

/** A lab loads only once it has been in view. */
async function loadLabs(page: Page): Promise<void> {
  for (const lab of await page.locator('.lab').all()) {
    await lab.scrollIntoViewIfNeeded();
    await lab.locator('.waiting').waitFor({ state: 'detached' });
  }
  await page.evaluate(() => scrollTo(0, 0));
}

async function press(page: Page, name: string): Promise<void> {
  await page.getByRole('button', { name, exact: true }).click();
  await page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
  await page.waitForTimeout(200);
}

const [folder, ...shots] = process.argv.slice(2);
const server = staticServer(BUILT).listen(0, '127.0.0.1');
await once(server, 'listening');
const staticSite = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`);
const browser = await chromium.launch(chromiumOptions());
let served: Served | undefined;

try {
  for (const shot of shots) {
    const [path, ...options] = shot.split(',');
    const page = await browser.newPage({
      viewport: options.includes('phone')
        ? { width: 360, height: 780 }
        : { width: 1366, height: 900 },
      colorScheme: options.includes('dark') ? 'dark' : 'light',
    });
    page.on('pageerror', (error) => console.error(shot, error));
    page.on('console', (line) => line.type() === 'error' && console.error(shot, line.text()));
    const site = options.includes('served')
      ? (served ??= await startServing(BUILT)).address
      : staticSite;
    await page.goto(new URL(path + site.hash, site).href, { waitUntil: 'networkidle' });
    for (const option of options) {
      if (option.startsWith('press=')) await press(page, option.slice('press='.length));
    }
    if (options.includes('full')) await loadLabs(page);
    const file = join(folder, `${shot.replace(/\W+/g, '-').replace(/^-|-$/g, '') || 'home'}.png`);
    await page.screenshot({ path: file, fullPage: options.includes('full') });
    console.log(file);
    await page.close();
  }
} finally {
  await Promise.all([browser.close(), served?.stop()]);
  server.close();
}
