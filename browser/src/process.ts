// Runs a module as a process. A child runs inside its parent's call, so one thread serves them all.
// src/support/wasm_host.h is the other side.
import { FileDescriptor, FolderDescriptor, nothing, type Stream } from './descriptors';
import { TOOLS, type Machine } from './machine';
import { addressOf, loadProgram } from './program';
import { readWhole, resolve } from './volume';
import { wasiFor } from './wasi';

export interface Start {
  executable: string;
  arguments: string[];
  environment: Record<string, string>;
  folder: string;
  /** Limits for it and its children. 0 is none. */
  seconds?: number;
  memory?: number;
}

interface Request extends Start {
  /** Its descriptor, and the parent's or -1. */
  streams: [number, number][];
  pipes: number[];
}

const [SIGILL, SIGABRT, SIGFPE, SIGSEGV, SIGTERM] = [4, 6, 8, 11, 15];
const [TIME_CAP, MEMORY_CAP] = [1, 2];
const [ROOT_FOR_CLANG, CURRENT_FOLDER] = [3, 8];
const PAGE_BYTES = 65536;

class Exited {}

/** Engines word their traps differently. */
function signalFor(error: unknown): number {
  const text = String(error);
  if (/by zero|overflow.*integer|integer overflow|unrepresentable/i.test(text)) return SIGFPE;
  if (/unreachable/i.test(text)) return SIGILL;
  return error instanceof WebAssembly.RuntimeError || /stack|recursion/.test(text)
    ? SIGSEGV
    : SIGABRT;
}

export class Process {
  private exports: WebAssembly.Exports = {};
  private status?: number;
  private signal = 0;
  private cap = 0;
  private awaitsDebugger = false;
  private readonly deadline: number;
  /** It and those that wait for it. */
  private readonly line: Process[];

  constructor(
    private readonly machine: Machine,
    private readonly start: Start,
    private readonly descriptors: (Stream | undefined)[],
    parent?: Process,
  ) {
    this.deadline = performance.now() + 1000 * (start.seconds || Infinity);
    this.line = [this, ...(parent?.line ?? [])];
  }

  /** Returns its status, signal and cap, a byte each, or -1 if it is no program. */
  run(): number {
    const { machine, start } = this;
    const tool = TOOLS[start.executable];
    const program = tool ? undefined : this.readProgram();
    if (!tool && !program) return -1;
    if (program) machine.onStart?.('run');
    if (tool === 'clang')
      machine.onStart?.(start.arguments.includes('-emit-pch') ? 'prepare' : 'compile');
    const [number, path] =
      tool === 'clang' ? [ROOT_FOR_CLANG, '/'] : [CURRENT_FOLDER, resolve('/', start.folder)];
    const folder = machine.volumeOf(path).status(path);
    if (!folder) return -1;
    this.descriptors[number] = new FolderDescriptor(path, folder);

    const inherited = new Set(this.descriptors);
    try {
      if (program) this.runProgram(program);
      else this.runTool(machine.module(tool));
    } catch (error) {
      if (this.status === undefined) this.noteDeath(error);
    }
    for (const left of new Set(this.descriptors)) {
      if (left instanceof FileDescriptor && !inherited.has(left)) left.file.close();
    }
    return (
      (this.signal ? 128 + this.signal : (this.status ?? 0) & 255) |
      (this.signal << 8) |
      (this.cap << 16)
    );
  }

  private readProgram(): WebAssembly.Module | undefined {
    const { executable } = this.start;
    const bytes = readWhole(this.machine.volumeOf(executable), executable);
    if (new TextDecoder().decode(bytes.subarray(0, 24)).includes('dylink.0'))
      return new WebAssembly.Module(this.machine.lower?.(bytes) ?? bytes);
  }

  private runTool(module: WebAssembly.Module): void {
    // Its C library may go on after proc_exit, so that must not return.
    const exit = (status: number) => {
      this.status = status;
      throw new Exited();
    };
    this.instantiate(module, exit, {});
    this.call('_start');
  }

  private runProgram(module: WebAssembly.Module): void {
    const isLowered = Boolean(this.machine.lower);
    let program: WebAssembly.Exports = {};
    const call = (name: string, ...values: unknown[]) =>
      (program[name] as CallableFunction)?.(...values);
    // A trap follows, which unlike an exception runs no destructors.
    this.instantiate(this.machine.module('runtime'), (status) => (this.status = status), {
      find_function: (at: number, size: number) => {
        const found = this.exports[new TextDecoder().decode(this.bytesAt(at, size))];
        return typeof found === 'function' ? addressOf(found, this.exports, isLowered) : 0;
      },
      construct_program: () => call('__wasm_call_ctors'),
      call_main: (count: number, ...lists: number[]) =>
        call('__main_argc_argv', count, ...lists.map((address) => BigInt(address >>> 0))),
    });
    const stack = this.exports.__stack_pointer as WebAssembly.Global;
    const stackTop = stack.value;
    try {
      program = loadProgram(module, this.exports, isLowered, (name) => this.refuse(name));
      this.call('warplab_run');
    } catch (error) {
      if (this.awaitsDebugger) return this.stayForDebugger(stack);
      if (this.status === undefined && !this.signal) {
        this.noteDeath(error);
        // The stack may be what ran out.
        stack.value = stackTop;
      }
      const { signal } = this;
      try {
        if (signal) this.call('warplab_last_words', signal);
      } catch {
        // The program has damaged the runtime too. Its first death is the one to tell.
        this.signal = signal;
      }
      stack.value = stackTop;
      this.call('warplab_send_tally');
    }
  }

  /** Its stack still holds the launch, so each later call starts below that. */
  private stayForDebugger(stack: WebAssembly.Global): void {
    const inUse = stack.value;
    this.machine.conversation!.resume = () => {
      stack.value = inUse;
      this.awaitsDebugger = false;
      try {
        this.call('warplab_converse');
      } catch (error) {
        if (!this.awaitsDebugger) throw error;
      }
      return this.awaitsDebugger;
    };
  }

  private noteDeath(error: unknown): void {
    if (this.signal) return;
    // The machine had no room for one more module.
    if (/out of memory|could not allocate|allocation failed/i.test(String(error))) {
      this.runOutOfMemory();
      this.signal = SIGTERM;
      return;
    }
    this.signal = signalFor(error);
    if (this.signal === SIGABRT)
      this.descriptors[2]?.write?.(new TextEncoder().encode(`${error}\n`));
  }

  private instantiate(
    module: WebAssembly.Module,
    exit: (status: number) => void,
    more: WebAssembly.ModuleImports,
  ): void {
    const { start, descriptors, machine } = this;
    const conversation = TOOLS[start.executable] ? undefined : machine.conversation;
    const wasi = wasiFor({
      ...start,
      descriptors,
      memory: () => this.memory,
      volumeOf: (path) => machine.volumeOf(path),
      recall: conversation?.recall.bind(conversation),
    });
    const imports: WebAssembly.Imports = {
      wasi_snapshot_preview1: { ...wasi, proc_exit: exit },
      warplab: { ...this.hostCalls(), ...more },
    };
    for (const { module: from, name } of WebAssembly.Module.imports(module)) {
      (imports[from] ??= {})[name] ??= () => this.refuse(name);
    }
    this.exports = new WebAssembly.Instance(module, imports).exports;
  }

  private hostCalls(): WebAssembly.ModuleImports {
    const { machine, descriptors } = this;
    return {
      spawn: (at: number, size: number) =>
        this.spawn(JSON.parse(new TextDecoder().decode(this.bytesAt(at, size)))),
      interruption: () => machine.interruption(),
      due_signal: () => {
        const late = this.line.find(({ deadline }) => performance.now() > deadline);
        if (late) late.cap ||= TIME_CAP;
        if (this.signal) return 0;
        return machine.interruption() || (this.line.some(({ cap }) => cap) ? SIGTERM : 0);
      },
      note_signal: (signal: number) => (this.signal ||= signal),
      grow: (pages: number) => this.grow(pages),
      is_lowered: () => Boolean(machine.lower),
      is_debugged: () => Boolean(machine.conversation),
      tell_debugger: (at: number, size: number) =>
        machine.conversation?.tell(new TextDecoder().decode(this.bytesAt(at, size))),
      hear_debugger: () => {
        const line = machine.conversation?.hear();
        this.awaitsDebugger = line === undefined;
        return line === undefined ? 0 : this.pass(new TextEncoder().encode(line));
      },
      duplicate: (number: number, copy: number) => ((descriptors[copy] = descriptors[number]), 0),
      terminal_size() {
        const [rows, columns] = machine.terminal?.size() ?? [0, 0];
        return (rows << 16) | columns;
      },
      take_single_keys: (on: number) => machine.terminal?.takeSingleKeys(on !== 0),
      await_input: (milliseconds: number) => machine.terminal?.awaitInput(milliseconds) ?? true,
    };
  }

  private spawn(request: Request): number {
    if (this.machine.standsIn?.(request)) return 0;
    const descriptors = this.descriptors
      .slice(0, 5)
      .map((each) => (each instanceof FolderDescriptor ? undefined : each));
    if (request.pipes.includes(1)) descriptors.length = 3;
    for (const [own, ours] of request.streams) descriptors[own] = this.descriptors[ours] ?? nothing;
    const child = new Process(this.machine, request, descriptors, this);
    for (const number of request.pipes) {
      descriptors[number] = {
        write: (bytes) => {
          this.pass(bytes);
          const cap = this.call('warplab_receive', number);
          child.cap ||= cap;
        },
      };
    }
    return child.run();
  }

  private grow(pages: number): boolean {
    const limits = this.line.map(({ start }) => start.memory || Infinity);
    // Limits are for programs. Compilers were measured elsewhere, and need what they need.
    const most = TOOLS[this.start.executable] ? Infinity : Math.min(...limits) / PAGE_BYTES;
    const now = this.memory.buffer.byteLength / PAGE_BYTES;
    // Growing costs a collection of garbage, so ask for more than is needed.
    for (const wanted of [Math.max(pages, now + 256), pages].filter((each) => each <= most)) {
      const isWide = !this.machine.lower && TOOLS[this.start.executable] !== 'ptxgen';
      try {
        this.memory.grow((isWide ? BigInt(wanted - now) : wanted - now) as number);
        return true;
      } catch {
        continue;
      }
    }
    this.runOutOfMemory();
    return false;
  }

  private runOutOfMemory(): void {
    for (const process of this.line) if (process.start.memory) process.cap ||= MEMORY_CAP;
  }

  private refuse(name: string): void {
    if (!this.exports.warplab_refuse) throw new Error(`${this.start.executable} needs ${name}`);
    this.call(
      'warplab_refuse',
      this.pass(new TextEncoder().encode(name.replace(/^__syscall_/, ''))),
    );
  }

  private pass(bytes: Uint8Array): number {
    const address = this.call('warplab_room', bytes.length);
    this.bytesAt(address, bytes.length).set(bytes);
    return address;
  }

  private get memory(): WebAssembly.Memory {
    return this.exports.memory as WebAssembly.Memory;
  }

  private bytesAt(address: number, size: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, address >>> 0, size);
  }

  private call(name: string, ...values: number[]): number {
    return (this.exports[name] as CallableFunction)(...values);
  }
}
