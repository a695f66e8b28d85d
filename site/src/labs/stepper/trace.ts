// What src/wasm/stepper returns, and the state of the machine after some of its steps.

export interface LaneAccess {
  lane: number;
  element: number;
  value: number;
  /** The thread that wrote this shared word since the last barrier, if it was another. */
  racesWith?: number;
}

export interface Access {
  space: 'global' | 'shared' | 'variable';
  array: number;
  writes: boolean;
  /** Sectors of global memory, or wavefronts of shared memory. */
  cost: number;
  lanes: LaneAccess[];
}

/** One warp runs one source line. */
export interface Step {
  block: number;
  warp: number;
  line: number;
  mask: number;
  active: number;
  accesses: Access[];
  waits: boolean;
  releases: boolean;
  exits: boolean;
}

export interface Trace {
  arrays: number[][];
  threads: number;
  steps: Step[];
  /** If the launch faulted, it did so in its last step. */
  faultingThread: number | null;
}

export interface WarpState {
  last?: Step;
  waiting: boolean;
}

export interface Snapshot {
  /** Words that nothing has written are undefined. */
  arrays: (number | undefined)[][];
  shared: (number | undefined)[];
  warps: WarpState[];
}

export function faultsAt(trace: Trace, at: number): boolean {
  return trace.faultingThread !== null && at === trace.steps.length - 1;
}

/** Replays the recorded writes up to and including step `at`. */
export function snapshot(trace: Trace, at: number): Snapshot {
  const { block } = trace.steps[at];
  const output = trace.arrays.length - 1;
  const arrays = trace.arrays.map((values, index) =>
    values.map((value) => (index === output ? undefined : value)),
  );
  const shared: Snapshot['shared'] = Array(trace.threads).fill(undefined);
  const warps: WarpState[] = [];
  for (const step of trace.steps) warps[step.warp] ??= { waiting: false };

  trace.steps.slice(0, at + 1).forEach((step, index) => {
    const writes = faultsAt(trace, index) ? [] : step.accesses.filter((access) => access.writes);
    for (const { space, array, lanes } of writes) {
      const isOwnShared = space === 'shared' && step.block === block;
      if (space !== 'global' && !isOwnShared) continue;
      const memory = isOwnShared ? shared : arrays[array];
      for (const { element, value } of lanes) memory[element] = value;
    }
    if (step.block !== block) return;
    warps[step.warp] = { last: step, waiting: step.waits };
    if (step.releases) warps.forEach((warp) => (warp.waiting = false));
  });
  return { arrays, shared, warps };
}
