// Talks to `warplab serve`.
import type { Reply } from './reply';
import { token } from './token';

export type Command = 'run' | 'check' | 'profile' | 'grade';

function post(route: string, fields: Record<string, string>): Promise<Response> {
  return fetch(`/api/v1/${route}`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${token()}`, 'Content-Type': 'application/json' },
    body: JSON.stringify(fields),
  });
}

export function submitJob(fields: Record<string, string>): Promise<Reply> {
  return post('job', fields)
    .then((response) => response.json())
    .catch(() => ({ error: 'unreachable' }));
}

/** Ends the running job, whichever tab started it. That job's reply says what came of it. */
export function stopJob(): Promise<unknown> {
  return post('stop', {}).catch(() => undefined);
}
