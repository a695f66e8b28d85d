// Of warplab's cache, only the precompiled headers are slow enough to be worth keeping between visits.
import { CACHE_FOLDER } from './machine';
import type { MemoryVolume } from './memory-volume';
import { readWhole } from './volume';

const FOLDER = `${CACHE_FOLDER}/v1`;
const ENTRY = '.entry';
// The Cache API takes only such addresses. Nothing is fetched from it.
const ORIGIN = 'https://warplab.invalid';

export function precompiledIn(volume: MemoryVolume): { key: string; path: string }[] {
  function startOf(path: string): string {
    const bytes = new Uint8Array(80);
    return new TextDecoder().decode(bytes.subarray(0, volume.open(path, false).read(bytes, 0)));
  }
  // An entry starts with the name of its file.
  const fileOf = (entry: string) => `${FOLDER}/${startOf(`${FOLDER}/${entry}`).split('\n')[0]}`;
  return volume
    .list(FOLDER)
    .filter((name) => name.endsWith(ENTRY))
    .map((name) => ({ key: name.slice(0, -ENTRY.length), path: fileOf(name) }))
    .filter(({ path }) => volume.status(path) && startOf(path).startsWith('CPCH'));
}

async function keptPaths(store: Cache): Promise<string[]> {
  return (await store.keys()).map(({ url }) => url.slice(ORIGIN.length));
}

export async function restoreHeaders(volume: MemoryVolume, cacheName: string): Promise<void> {
  const store = await caches.open(cacheName);
  for (const path of await keptPaths(store)) {
    const bytes = await (await store.match(ORIGIN + path))?.arrayBuffer();
    if (bytes) volume.put(path, new Uint8Array(bytes), 0n);
  }
}

export async function keepHeaders(volume: MemoryVolume, cacheName: string): Promise<void> {
  const store = await caches.open(cacheName);
  const kept = await keptPaths(store);
  const wanted = precompiledIn(volume).flatMap(({ key, path }) => [
    `${FOLDER}/${key}${ENTRY}`,
    path,
  ]);
  await Promise.all([
    ...kept.filter((path) => !wanted.includes(path)).map((path) => store.delete(ORIGIN + path)),
    ...wanted
      .filter((path) => !kept.includes(path))
      .map((path) => store.put(ORIGIN + path, new Response(readWhole(volume, path)))),
  ]);
}
