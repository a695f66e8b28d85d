import { Decompress } from 'fzstd';
import type { Engine, Files, Progress } from './messages';

/** Each name changes with its file's contents. scripts/build.ts supplies the list. */
declare const ASSETS: Record<string, { name: string; size: number }>;
declare const VERSION: string;

const HOME = new URL('.', import.meta.url).href;
const CACHE_PREFIX = `warplab-engine ${HOME} `;

/** Nothing where a browser will not store. */
async function openStore(): Promise<Cache | undefined> {
  try {
    for (const name of await caches.keys()) {
      if (
        name.startsWith(CACHE_PREFIX) &&
        !name.endsWith(VERSION) &&
        name !== `${CACHE_PREFIX}files`
      )
        await caches.delete(name);
    }
    const store = await caches.open(`${CACHE_PREFIX}files`);
    const current = Object.values(ASSETS).map(({ name }) => HOME + name);
    for (const { url } of await store.keys()) if (!current.includes(url)) await store.delete(url);
    return store;
  } catch {
    return undefined;
  }
}

async function fetchCounting(url: string, count: (bytes: number) => void): Promise<ReadableStream> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url}: ${response.status}`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      count(chunk.length);
      next.enqueue(chunk);
    },
  });
  return response.body.pipeThrough(counter);
}

/** Zstandard, since the gzip that browsers can unpack themselves is a fifth larger. */
function unpacking(): TransformStream<Uint8Array, Uint8Array> {
  const decoder = new Decompress();
  return new TransformStream({
    start: (next) => void (decoder.ondata = (bytes) => next.enqueue(bytes)),
    transform: (bytes) => decoder.push(bytes),
    flush: () => decoder.push(new Uint8Array(), true),
  });
}

export async function download(
  isLowered: boolean,
  onProgress: (progress: Progress) => void,
  onFiles: (files: Files, script: string) => void,
): Promise<{ engine: Engine; script: string }> {
  const store = await openStore();
  const width = isLowered ? 32 : 64;
  const names = ['clang', 'ptxgen', `warplab${width}`, `runtime${width}`, 'installation', 'worker'];
  if (isLowered) names.push('binaryen');
  const urlOf = (name: string) => HOME + ASSETS[name].name;
  const stored = await Promise.all(names.map((name) => store?.match(urlOf(name))));
  const total = names.reduce(
    (sum, name, index) => sum + (stored[index] ? 0 : ASSETS[name].size),
    0,
  );
  let loaded = 0;
  function count(bytes: number): void {
    loaded += bytes;
    if (bytes > 0) onProgress({ stage: 'download', loaded, total });
    if (loaded >= total) onProgress({ stage: 'prepare' });
  }
  count(0);

  async function load<T>(
    name: string,
    type: string,
    use: (response: Response) => Promise<T>,
  ): Promise<T> {
    const known = stored[names.indexOf(name)];
    // It is unpacked and compiled while it arrives.
    const [packed, copy] = (known?.body ?? (await fetchCounting(urlOf(name), count))).tee();
    const unpacked = packed.pipeThrough(unpacking());
    try {
      const result = await use(new Response(unpacked, { headers: { 'Content-Type': type } }));
      if (!known) await store?.put(urlOf(name), new Response(copy)).catch(() => undefined);
      return result;
    } catch (error) {
      await store?.delete(urlOf(name));
      throw error;
    }
  }
  const module = (name: string) =>
    load(name, 'application/wasm', (response) => WebAssembly.compileStreaming(response));
  const blob = (name: string) => load(name, 'text/javascript', (response) => response.blob());

  async function loadSmallParts(): Promise<[Files, string]> {
    const [installation, worker, lowerer] = await Promise.all([
      blob('installation'),
      blob('worker'),
      isLowered ? blob('binaryen') : undefined,
    ]);
    const files = { version: VERSION, installation, lowerer, cacheName: CACHE_PREFIX + VERSION };
    // From a blob, it starts offline too, and for a page on another host.
    const script = URL.createObjectURL(worker);
    onFiles(files, script);
    return [files, script];
  }
  const [[files, script], clang, ptxgen, warplab, runtime] = await Promise.all([
    loadSmallParts(),
    module('clang'),
    module('ptxgen'),
    module(`warplab${width}`),
    module(`runtime${width}`),
  ]);
  return { engine: { ...files, modules: { clang, ptxgen, warplab, runtime } }, script };
}
