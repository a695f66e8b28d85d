// warplab in a browser tab. docs/embedding.md describes this module.
import { download } from './download';
import { needsLowering } from './machine';
import type { Message, Notice, Order, Progress, Talk } from './messages';
import type { Start } from './process';

export interface Options {
  /** Stops the job. The reply then has `stopped: "request"`, and the output so far. */
  signal?: AbortSignal;
  onOutput?(text: string): void;
  onProgress?(progress: Progress): void;
  /** Seconds that a program may run. Exercises have their own limits. */
  timeout?: number;
  /** Takes the path of browsers without 64-bit memories, in any browser. */
  lowered?: boolean;
}

export type Reply = { schema: 1 } & Record<string, unknown>;

const USUAL_SECONDS = 60;

const refusal = (error: string, cause: unknown): Reply => ({
  schema: 1,
  error,
  message: String(cause),
});
const stopped = (output: string): Reply => ({ schema: 1, stopped: 'request', output });

function help(
  worker: Worker,
  { engine, script }: Awaited<ReturnType<typeof download>>,
  pass: Start,
): Worker {
  const helper = new Worker(script, { type: 'module' });
  const answer = (outputs: Uint8Array[] = []) => {
    worker.postMessage({ outputs } satisfies Message);
    helper.terminate();
  };
  helper.onmessage = ({ data }) => answer(data.outputs);
  helper.onerror = () => answer();
  helper.postMessage({ engine, pass } satisfies Message);
  return helper;
}

class Runner {
  private loading?: ReturnType<typeof download>;
  private worker?: Worker;
  /** A download outlives a job that was stopped, and then reports to the next. */
  private options: Options = {};

  constructor(private readonly isLowered: boolean) {}

  private workerFor(script: string): Worker {
    return (this.worker ??= new Worker(script, { type: 'module' }));
  }

  async run(request: string, options: Options, talk?: Talk): Promise<Reply> {
    const { signal } = (this.options = options);
    if (signal?.aborted) return stopped('');
    const aborted = new Promise<undefined>((done) =>
      signal?.addEventListener('abort', () => done(undefined)),
    );
    this.loading ??= download(
      this.isLowered,
      (progress) => this.options.onProgress?.(progress),
      (files, script) => this.workerFor(script).postMessage({ files } satisfies Message),
    ).catch((error) => {
      this.loading = undefined;
      throw error;
    });
    let output = '';
    let answers: object | undefined;
    let helper: Worker | undefined;
    try {
      const loaded = await Promise.race([
        this.loading.catch((error) => refusal('download', error)),
        aborted,
      ]);
      if (!loaded) return stopped('');
      if ('schema' in loaded) return loaded;
      const worker = this.workerFor(loaded.script);
      const replied = new Promise<Reply>((done) => {
        worker.onerror = ({ message }) => done(refusal('failed', message));
        worker.onmessage = ({ data }: MessageEvent<Notice>) => {
          if ('reply' in data) done({ ...JSON.parse(data.reply), ...answers });
          else if ('answers' in data)
            answers = { messages: data.answers.map((line) => JSON.parse(line)) };
          else if ('failure' in data) done(refusal('failed', data.failure));
          else if ('pass' in data) helper = help(worker, loaded, data.pass);
          else if ('progress' in data) options.onProgress?.(data.progress);
          else {
            output += data.output;
            options.onOutput?.(data.output);
          }
        };
      });
      const seconds = Math.ceil(options.timeout || USUAL_SECONDS);
      worker.postMessage({ engine: loaded.engine, request, seconds, talk } satisfies Order);
      const reply = await Promise.race([replied, aborted]);
      // Ending the worker is also the surest way to give its memory back.
      if (!reply || reply.error === 'failed' || reply.stopped === 'memory') {
        worker.terminate();
        this.worker = undefined;
      }
      return reply ?? stopped(output);
    } catch (error) {
      return refusal('failed', error);
    } finally {
      helper?.terminate();
      this.options = {};
    }
  }
}

const runners = { wide: new Runner(false), lowered: new Runner(true) };
let lastJob: Promise<unknown> = Promise.resolve();

function inTurn(request: object, options: Options, talk?: Talk): Promise<Reply> {
  const runner = options.lowered || needsLowering() ? runners.lowered : runners.wide;
  const json = JSON.stringify(request) ?? '';
  const reply = lastJob.then(() => runner.run(json, options, talk));
  lastJob = reply;
  return reply;
}

/** Takes the request of `POST /api/v1/job`, and gives its reply. Jobs run in turn. It never rejects. */
export function job(request: Record<string, string>, options: Options = {}): Promise<Reply> {
  return inTurn(request, options);
}

let conversations = 0;

/**
 * For the course's own debugger: returns a function that passes messages to src/debug/session. Its
 * reply has that side's `messages`, and `waits` until it is the reply of the finished check. A
 * message that lets the program go on must be the last of its call.
 */
export function debug(request: Record<string, string>) {
  const id = ++conversations;
  let told: string[] = [];
  return (given: { command: string }[], options: Options = {}): Promise<Reply> => {
    const lines = (all: object[]) => all.map((message) => JSON.stringify(message));
    const talk = { id, earlier: told, messages: lines(given) };
    // Pictures take time, and change nothing.
    told = [...told, ...lines(given.filter(({ command }) => command !== 'picture'))];
    return inTurn({ ...request, command: 'check' }, options, talk);
  };
}
