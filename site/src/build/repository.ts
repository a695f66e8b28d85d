import { spawnSync } from 'node:child_process';
import { repositoryDir } from './settings';

const OWNER_AND_NAME = /^[\w-]+\/[\w.-]+$/;

function originUrl(): string {
  const git = spawnSync('git', ['remote', 'get-url', 'origin'], { cwd: repositoryDir });
  return String(git.stdout ?? '').trim();
}

/** The project's `owner/name` on GitHub, which Colab and Codespaces open. Empty if it is unknown. */
export function findRepository(environment = process.env, remote = originUrl()): string {
  const chosen = environment.SITE_REPOSITORY || environment.GITHUB_REPOSITORY;
  if (chosen && !OWNER_AND_NAME.test(chosen)) {
    throw new Error(`SITE_REPOSITORY must be OWNER/NAME, not "${chosen}"`);
  }
  const derived = /(?:^|[/@])github\.com[:/](.+?)(?:\.git)?\/?$/.exec(remote)?.[1] ?? '';
  return chosen || (OWNER_AND_NAME.test(derived) ? derived : '');
}
