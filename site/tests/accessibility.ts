import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Page } from '@playwright/test';
import type Axe from 'axe-core';

declare const axe: typeof Axe & { _audit: { rules: { id: string; impact?: string }[] } };

const source = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const prepared = new WeakSet<Page>();

/** Sends axe-core to a tab once. Each later page there only has to call it. */
async function loadAxe(page: Page): Promise<void> {
  if (!prepared.has(page)) {
    const definition = `window.startAxe = function () {${source}\n}`;
    await page.addInitScript(definition);
    await page.evaluate(`${definition}; undefined`);
    prepared.add(page);
  }
  await page.evaluate('void (window.axe || startAxe())');
}

export async function seriousViolations(page: Page): Promise<string[]> {
  await loadAxe(page);
  return page.evaluate(async () => {
    // A rule's impact is fixed, so the milder rules could only find what is then ignored.
    const mild = axe._audit.rules.filter(
      ({ impact }) => impact === 'minor' || impact === 'moderate',
    );
    const rules = Object.fromEntries(mild.map(({ id }) => [id, { enabled: false }]));
    const { violations } = await axe.run({ rules, resultTypes: ['violations'] });
    return violations.flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
  });
}
