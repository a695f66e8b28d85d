// Between the page and its worker.
import type { ModuleName } from './machine';
import type { Start } from './process';

export interface Progress {
  stage: 'download' | 'prepare' | 'compile' | 'run';
  /** In bytes, while downloading. */
  loaded?: number;
  total?: number;
}

/** What a worker can unpack while the large modules still arrive. */
export interface Files {
  version: string;
  installation: Blob;
  /** Binaryen's script, if programs must be lowered. */
  lowerer?: Blob;
  /** Where precompiled headers are kept between visits. */
  cacheName: string;
}

export interface Engine extends Files {
  modules: Record<ModuleName, WebAssembly.Module>;
}

/** Lines for a debugged program. Without any, it runs until it first waits. */
export interface Talk {
  id: number;
  earlier: string[];
  messages: string[];
}

export interface Order {
  engine: Engine;
  request: string;
  seconds: number;
  talk?: Talk;
}

/** The page carries a `pass` to a second worker, and its `outputs` back. */
export type Message =
  Order | { files: Files } | { engine: Engine; pass: Start } | { outputs: Uint8Array[] };

export type Notice =
  | { pass: Start }
  | { output: string }
  | { progress: Progress }
  | { answers: string[] }
  | { reply: string }
  | { failure: string };
