// Does a tab's jobs, one at a time. To stop one, the page ends this worker.
import { Conversation } from './conversation';
import { nothing } from './descriptors';
import { keepHeaders, restoreHeaders } from './kept-headers';
import { lowered } from './lowering';
import { jobStart, TEMPORARY_FOLDER, unpackInstallation, type Machine } from './machine';
import type { MemoryVolume } from './memory-volume';
import type { Engine, Files, Message, Notice, Order } from './messages';
import { Process, type Start } from './process';
import { outputsAfter, SharedWork } from './shared-work';

const tell = (notice: Notice) => postMessage(notice);
// A browser may refuse to store, and the job is then only slower.
const ignore = () => undefined;

/** A program may print far more lines than a page should get messages. */
class Output {
  private decoder = new TextDecoder();
  private unsent = '';
  private allowance = 100;
  private counted = performance.now();

  write(bytes: Uint8Array): void {
    this.unsent += this.decoder.decode(bytes, { stream: true });
    this.sendIfAllowed();
  }

  sendIfAllowed(): void {
    const now = performance.now();
    this.allowance = Math.min(100, this.allowance + (now - this.counted) / 50);
    this.counted = now;
    if (this.allowance >= 1) this.send();
  }

  send(): void {
    if (this.unsent === '') return;
    tell({ output: this.unsent });
    this.unsent = '';
    this.allowance -= 1;
  }
}

async function install({ installation, version }: Files): Promise<MemoryVolume> {
  const volume = unpackInstallation(new Uint8Array(await installation.arrayBuffer()), version);
  volume.makeFolders('/tmp');
  return volume;
}

async function setUp(files: Files): Promise<[MemoryVolume, Machine['lower']]> {
  const volume = await install(files);
  await restoreHeaders(volume, files.cacheName).catch(ignore);
  if (!files.lowerer) return [volume, undefined];
  const { default: binaryen } = await import(URL.createObjectURL(files.lowerer));
  return [volume, (program) => lowered(binaryen, program)];
}

let ready: ReturnType<typeof setUp> | undefined;

let debugged: Conversation | undefined;

let takeOutputs: (outputs: Uint8Array[]) => void = ignore;

function askForPass(pass: Start): Promise<Uint8Array[]> {
  tell({ pass });
  return new Promise((done) => (takeOutputs = done));
}

async function runPass(engine: Engine, pass: Start): Promise<void> {
  const volume = await install(engine);
  const machine: Machine = {
    volumeOf: () => volume,
    module: (name) => engine.modules[name],
    interruption: () => 0,
  };
  const run = () => new Process(machine, pass, [nothing, nothing, nothing]).run();
  postMessage({ outputs: outputsAfter(volume, pass, run) } satisfies Message);
}

async function perform({ engine, request, seconds, talk }: Order): Promise<void> {
  if (debugged?.id !== talk?.id) debugged = talk && new Conversation(talk.id);
  const conversation = debugged;
  const tellReply = (reply: string) => {
    if (conversation) tell({ answers: conversation.answers });
    tell({ reply: conversation?.resume ? JSON.stringify({ schema: 1, waits: true }) : reply });
  };
  if (talk && conversation?.answer(talk)) return tellReply('');

  const [volume, lower] = await (ready ??= setUp(engine));
  const output = new Output();
  const shared = new SharedWork(volume, askForPass);
  const machine: Machine = {
    volumeOf: () => volume,
    module: (name) => engine.modules[name],
    lower,
    standsIn: (child) => shared.takes(child),
    interruption: () => (output.sendIfAllowed(), 0),
    onStart: (stage) => tell({ progress: { stage } }),
    conversation,
  };
  const decoder = new TextDecoder();
  let reply = '';
  const start = jobStart(request, seconds);
  const write = (bytes: Uint8Array) => (reply += decoder.decode(bytes, { stream: true }));
  // To the command, a program that waits for a debugger seems to have ended.
  const print = (bytes: Uint8Array) =>
    conversation?.resume || shared.awaited || output.write(bytes);
  const run = () => {
    reply = '';
    const status = new Process(machine, start, [nothing, { write }, { write: print }]).run();
    for (const folder of [TEMPORARY_FOLDER, '/tmp']) volume.empty(folder);
    return status;
  };
  let ending = run();
  if (shared.awaited) ending = await shared.wait().then(run);
  output.send();
  if (ending === 0) tellReply(reply);
  else tell({ failure: `warplab ended with status ${ending & 255}` });
  await keepHeaders(volume, engine.cacheName).catch(ignore);
}

addEventListener('message', ({ data }: MessageEvent<Message>) => {
  if ('outputs' in data) return takeOutputs(data.outputs);
  // The first job will tell of any failure.
  if ('files' in data) return void (ready ??= setUp(data.files)).catch(ignore);
  const work = 'pass' in data ? runPass(data.engine, data.pass) : perform(data);
  work.catch((error) => tell({ failure: String(error) }));
});
